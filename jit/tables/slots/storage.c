/* Allocation and growth. None of it is on an operation's usual path. */
#include "jit/counters.h"
#include "jit/index.h"
#include "jit/tables/slots/type.h"

enum { CACHE_LINE = 64, LOAD_BITS = 16 };

/* Keeps the arithmetic on capacities from overflowing; no machine has the memory for more. */
static const uint64_t MAX_CAPACITY = UINT64_C(1) << 46;

static ir_val *limit_of(const struct slots *s, ir_val *capacity)
{
    const uint64_t load = (uint64_t)(variant_load(s->type->generator->variant) * (1 << LOAD_BITS));
    return ir_shr(ir_mul(capacity, load), LOAD_BITS);
}

static void emit_carve_arrays(const struct slots *s, ir_val *capacity, ir_val *groups)
{
    const struct probing *probing = s->type->probing;
    const uint64_t value_size = s->type->map->value_size;
    ir_val *slots = ir_let("slots", ir_add(capacity, SLOTS_ASIDE));
    ir_val *entry_bytes = ir_let("entry_bytes", ir_mul(slots, sizeof(uint64_t) + value_size));
    ir_val *bytes = ir_let("bytes", ir_add(entry_bytes, CACHE_LINE));
    if (probing->control != CONTROL_NONE)
        ir_add_to(bytes,
                  ir_add(probing->control == CONTROL_PER_SLOT ? capacity : groups, CACHE_LINE));
    ir_val *block = ir_let("block", ir_call(s->type->generator->allocate, bytes));
    IR_IF (ir_eq(block, 0))
        ir_return(s->ir, false);
    ir_set(slots_field(s, "block"), block);
    ir_set(slots_field(s, "bytes"), bytes);

    ir_comment(s->ir, "Start on a cache line, so that no group straddles two.");
    ir_val *padding = ir_and(ir_negate(ir_cast(IR_U64, block)), CACHE_LINE - 1);
    ir_val *start =
        ir_let("start", ir_address(ir_at(ir_cast(ir_pointer(s->ir, IR_U8), block), padding)));
    ir_set(slots_field(s, "keys"), start);
    if (value_size == MAP_BYTES)
        ir_set(slots_field(s, "values"), ir_address(ir_at(start, ir_mul(slots, sizeof(uint64_t)))));
    if (probing->control != CONTROL_NONE)
        ir_set(slots_field(s, "control"),
               ir_address(ir_at(start, ir_add(ir_or(entry_bytes, CACHE_LINE - 1), 1))));
}

static ir_function *define_allocate(const struct slots_type *type)
{
    ir_function *allocate = map_function(
        type->map, IR_COLD, IR_BOOL, "allocate",
        "Points the table at the smallest empty arrays that hold `entries`, or leaves it alone.");
    IR_BODY (allocate) {
        const struct slots s = slots_param(type);
        ir_val *entries = ir_param(s.ir, "entries", IR_U64);
        ir_val *capacity = ir_let("capacity", ir_u64(s.ir, SLOTS_MIN_CAPACITY));
        IR_WHILE (ir_both(ir_lt(limit_of(&s, capacity), entries), ir_lt(capacity, MAX_CAPACITY)))
            ir_add_to(capacity, capacity);
        ir_val *groups = ir_let("groups", ir_div(capacity, type->probing->group));
        emit_carve_arrays(&s, capacity, groups);

        ir_set(slots_field(&s, "capacity"), capacity);
        ir_set(slots_field(&s, "limit"), limit_of(&s, capacity));
        ir_set(slots_field(&s, "mask"), ir_sub(groups, 1));
        ir_set(slots_field(&s, "shift"), ir_sub(ir_u64(s.ir, 64), ir_trailing_zeros(groups)));
        ir_comment(s.ir, "Odd, and about 0.618 of the way round the blocks that iteration visits.");
        ir_val *blocks = ir_div(capacity, SLOTS_MIN_CAPACITY);
        ir_set(slots_field(&s, "stride"), ir_or(ir_shr(ir_mul(blocks, 10368889), 24), 1));
        ir_return(s.ir, true);
    }
    return allocate;
}

static void emit_copy_value(const struct slots *s, ir_val *to, const struct slots *old,
                            ir_val *from)
{
    if (s->type->map->value_size != MAP_SET)
        ir_set(slots_value(s, to), slots_value(old, from));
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
            IR_IF (type->probing->occupied(&old, from)) {
                ir_val *begun = counters_begin_move(generator);
                ir_val *key = ir_let("key", slots_key(&old, from));
                ir_val *mixed = index_mix(generator->variant, generator_rehash(generator, key));
                ir_val *to = ir_let("to", ir_call(type->find_room, s.self, key, mixed));
                emit_copy_value(&s, to, &old, from);
                counters_end_move(generator, begun, sizeof(uint64_t) + type->map->value_size);
            }
        }
        for (uint64_t key = 0; key < type->probing->markers; key++) {
            ir_val *marker = ir_u64(s.ir, key);
            emit_copy_value(&s, slots_aside(&s, marker), &old, slots_aside(&old, marker));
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

void slots_define_storage(struct slots_type *type)
{
    struct map_type *map = type->map;
    map->init = define_allocate(type);
    map->reserve = define_reserve(type, define_rebuild(type, map->init));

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
