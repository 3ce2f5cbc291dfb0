/* Allocation and growth. None of it is on an operation's usual path. */
#include "jit/counters.h"
#include "jit/tables/slots/type.h"

enum {
    LOAD_BITS = 16,
    LEAST_SLOTS = 8,
    CACHE_LINE = 64,
    /* Below this, aligning each array to a cache line would add more than a sixteenth. */
    ALIGNED_FROM_BYTES = 16 * 3 * CACHE_LINE,
};

static ir_val *limit_of(const struct slots *s, ir_val *capacity)
{
    const uint64_t load = (uint64_t)(variant_load(s->type->generator->variant) * (1 << LOAD_BITS));
    return ir_shr(ir_mul(capacity, load), LOAD_BITS);
}

/* The smallest size that holds `entries`. Returns false from the open function if there is none. */
static ir_val *emit_choose_groups(const struct slots *s, ir_val *entries)
{
    ir_val *groups = ir_let("groups", ir_u64(s->ir, CAPACITY_LEAST_GROUPS));
    ir_val *capacity = ir_mul(groups, s->group);
    IR_WHILE (ir_either(ir_lt(capacity, LEAST_SLOTS), ir_lt(limit_of(s, capacity), entries))) {
        ir_set(groups, s->type->policy->larger(s->type->generator, groups));
        IR_IF (ir_eq(groups, 0))
            ir_return(s->ir, false);
    }
    return groups;
}

static void emit_carve_arrays(const struct slots *s, ir_val *groups)
{
    const uint64_t entry = ir_size_of(s->type->generator->key) + s->type->map->value_size;
    ir_comment(s->ir,
               "A large table starts each array on a cache line, so that no group straddles two.");
    ir_val *alignment = ir_let("alignment", ir_u64(s->ir, sizeof(uint64_t)));
    IR_IF (ir_ge(ir_mul(groups, s->group * entry), ALIGNED_FROM_BYTES))
        ir_set(alignment, CACHE_LINE);
    const struct slots_offsets offsets = slots_measure(s, groups, alignment);
    ir_val *bytes = ir_let("bytes", ir_sub(ir_add(offsets.end, alignment), sizeof(uint64_t)));
    ir_val *block = ir_let("block", ir_call(s->type->generator->allocate, bytes));
    IR_IF (ir_eq(block, 0))
        ir_return(s->ir, false);
    ir_set(slots_field(s, "block"), block);
    ir_set(slots_field(s, "bytes"), bytes);
    ir_val *padding = ir_and(ir_negate(ir_cast(IR_U64, block)), ir_sub(alignment, 1));
    slots_point_at(s, ir_let("start", ir_bytes_at(block, padding)), offsets);
}

static ir_function *define_allocate(const struct slots_type *type)
{
    ir_function *allocate = map_function(
        type->map, IR_COLD, IR_BOOL, "allocate",
        "Points the table at the smallest empty arrays that hold `entries`, or leaves it alone.");
    IR_BODY (allocate) {
        const struct slots s = slots_param(type);
        ir_val *groups = emit_choose_groups(&s, ir_param(s.ir, "entries", IR_U64));
        emit_carve_arrays(&s, groups);
        ir_set(slots_field(&s, "capacity"), ir_mul(groups, s.group));
        ir_set(slots_field(&s, "limit"), limit_of(&s, slots_field(&s, "capacity")));
        type->policy->emit_adopt(slots_capacity(&s), groups);
        ir_return(s.ir, true);
    }
    return allocate;
}

static ir_function *define_init(const struct slots_type *type, ir_function *allocate)
{
    ir_function *init =
        map_function(type->map, IR_COLD, IR_BOOL, "init",
                     "From zeroed memory. With no room for entries, it allocates nothing.");
    IR_BODY (init) {
        const struct slots s = slots_param(type);
        ir_val *entries = ir_param(s.ir, "entries", IR_U64);
        slots_point_at_nothing(&s);
        type->policy->emit_adopt(slots_capacity(&s), ir_u64(s.ir, CAPACITY_LEAST_GROUPS));
        ir_return(s.ir, ir_either(ir_eq(entries, 0), ir_call(allocate, s.self, entries)));
    }
    return init;
}

static ir_function *define_rebuild(const struct slots_type *type, ir_function *allocate)
{
    const struct generator *generator = type->generator;
    ir_function *rebuild =
        map_function(type->map, IR_COLD, IR_BOOL, "rebuild",
                     "Moves every entry to new arrays. On failure the table is unchanged.");
    IR_BODY (rebuild) {
        const struct slots s = slots_param(type);
        ir_val *entries = ir_param(s.ir, "entries", IR_U64);
        struct slots old = s;
        old.self = ir_let("old", ir_deref(s.self));
        IR_IF (ir_not(ir_call(allocate, s.self, entries)))
            ir_return(s.ir, false);
        counters_add(generator, COUNTER_REBUILDS, 1);

        IR_FOR (s.ir, from, slots_field(&old, "capacity")) {
            IR_IF (slots_occupied(&old, from)) {
                ir_val *begun = counters_begin_move(generator);
                ir_val *key = slots_look(&old, from);
                ir_val *mixed = slots_remix(&s, key);
                ir_val *to = ir_let("to", ir_call(type->find_room, s.self, key, mixed));
                slots_copy_value(&s, to, &old, from);
                counters_end_move(generator, begun,
                                  ir_size_of(generator->key) + type->map->value_size);
            }
        }
        for (uint64_t key = 0; key < type->probing->markers; key++) {
            ir_val *marker = ir_u64(s.ir, key);
            ir_copy(slots_key(&s, slots_aside(&s, marker)),
                    slots_key(&old, slots_aside(&old, marker)));
            slots_copy_value(&s, slots_aside(&s, marker), &old, slots_aside(&old, marker));
        }
        ir_do(ir_call(generator->release, slots_field(&old, "block"), slots_field(&old, "bytes")));
        ir_return(s.ir, true);
    }
    return rebuild;
}

static ir_function *define_reserve(const struct slots_type *type, ir_function *rebuild)
{
    ir_function *reserve = map_function(type->map, IR_COLD, IR_BOOL, "reserve",
                                        "Makes room for `entries` in all. Never shrinks.");
    IR_BODY (reserve) {
        const struct slots s = slots_param(type);
        ir_val *entries = ir_param(s.ir, "entries", IR_U64);
        IR_IF (ir_le(entries, slots_field(&s, "limit")))
            ir_return(s.ir, true);
        ir_comment(s.ir, "If tombstones took the room, clear them, but grow unless that frees an "
                         "eighth of it.");
        ir_val *full = ir_let("full", limit_of(&s, slots_field(&s, "capacity")));
        IR_IF (ir_le(entries, full))
            ir_set(entries,
                   ir_add(full, ir_cast(IR_U64, ir_gt(entries, ir_sub(full, ir_div(full, 8))))));
        ir_return(s.ir, ir_call(rebuild, s.self, entries));
    }
    return reserve;
}

static ir_function *define_clear(const struct slots_type *type)
{
    ir_function *clear = map_function(type->map, IR_COLD, IR_VOID, "clear",
                                      "Erases every entry, and keeps the room.");
    IR_BODY (clear) {
        const struct slots s = slots_param(type);
        IR_IF (ir_ne(slots_field(&s, "block"), 0))
            ir_zero_bytes(slots_field(&s, "block"), slots_field(&s, "bytes"));
        ir_set(slots_field(&s, "size"), 0);
        ir_set(slots_field(&s, "limit"), limit_of(&s, slots_field(&s, "capacity")));
        if (type->probing->markers)
            ir_set(slots_field(&s, "markers"), 0);
    }
    return clear;
}

void slots_define_storage(struct slots_type *type)
{
    struct map_type *map = type->map;
    ir_function *allocate = define_allocate(type);
    map->init = define_init(type, allocate);
    map->reserve = define_reserve(type, define_rebuild(type, allocate));
    map->clear = define_clear(type);

    map->destroy = map_function(map, IR_COLD, IR_VOID, "destroy", NULL);
    IR_BODY (map->destroy) {
        const struct slots s = slots_param(type);
        ir_do(
            ir_call(type->generator->release, slots_field(&s, "block"), slots_field(&s, "bytes")));
    }

    map->size = map_function(map, IR_INLINE, IR_U64, "size", NULL);
    IR_BODY (map->size) {
        const struct slots s = slots_param(type);
        ir_return(s.ir, slots_field(&s, "size"));
    }
}
