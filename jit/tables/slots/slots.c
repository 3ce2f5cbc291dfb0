/* The layout of a table, and the words that tables are written in. */
#include "jit/counters.h"
#include "jit/index.h"
#include "jit/tables/slots/type.h"

bool slots_interleaved(const struct slots_type *type)
{
    return type->map->value_size == MAP_WORDS;
}

static const ir_type *define_layout(const struct slots_type *type)
{
    ir_module *ir = type->generator->ir;
    const ir_type *bytes = ir_pointer(ir, IR_U8);
    ir_type *layout = ir_struct(ir, type->map->name);
    ir_add_field(layout, "keys", ir_pointer(ir, IR_U64),
                 slots_interleaved(type) ? "with their values between them" : NULL);
    if (type->map->value_size == MAP_BYTES)
        ir_add_field(layout, "values", bytes, NULL);
    if (type->probing->control != CONTROL_NONE)
        ir_add_field(layout, "control", bytes, NULL);
    ir_add_field(layout, "mask", IR_U64, "the number of probe positions, less one");
    ir_add_field(layout, "shift", IR_U64, "64 less the bits of mask");
    ir_add_field(layout, "size", IR_U64, "entries");
    ir_add_field(layout, "limit", IR_U64, "the size at which the table is rebuilt");
    ir_add_field(layout, "capacity", IR_U64, "slots, a power of two");
    ir_add_field(layout, "stride", IR_U64, "scatters the order of iteration");
    if (type->probing->markers)
        ir_add_field(layout, "markers", IR_U64, "bit k: key k is stored, in slot capacity + k");
    ir_add_field(layout, "block", ir_pointer(ir, IR_VOID), "the allocation behind the arrays");
    ir_add_field(layout, "bytes", IR_U64, "its size");
    return layout;
}

static ir_function *define_search(const struct slots_type *type, const char *name, bool key_is_new)
{
    ir_function *search = map_function(type->map, IR_INLINE, IR_BOOL, name,
                                       key_is_new ? "Probes for a key that is known to be absent."
                                                  : "Probes for the key.");
    IR_BODY (search) {
        struct slots s = slots_param(type);
        ir_val *key = ir_param(s.ir, "key", IR_U64);
        ir_val *mixed = ir_param(s.ir, "mixed", IR_U64);
        s.result = ir_deref(ir_param(s.ir, "result", ir_pointer(s.ir, IR_U64)));
        s.key_is_new = key_is_new;
        type->probing->emit_search(&s, key, mixed);
    }
    return search;
}

static ir_function *define_find_room(const struct slots_type *type)
{
    ir_function *search_new = define_search(type, "search_new", true);
    ir_function *find_room = map_function(type->map, IR_INLINE, IR_U64, "find_room",
                                          "Claims a slot for a key that is known to be absent.");
    IR_BODY (find_room) {
        const struct slots s = slots_param(type);
        ir_val *key = ir_param(s.ir, "key", IR_U64);
        ir_val *mixed = ir_param(s.ir, "mixed", IR_U64);
        ir_val *slot = ir_let("slot", ir_u64(s.ir, 0));
        if (type->probing->claims_where_search_ends)
            ir_do(ir_call(search_new, s.self, key, mixed, ir_address(slot)));
        if (type->probing->emit_claim)
            type->probing->emit_claim(&s, slot, mixed);
        ir_set(slots_key(&s, slot), key);
        ir_return(s.ir, slot);
    }
    return find_room;
}

void slots_define(struct map_type *map)
{
    const struct generator *generator = map->generator;
    struct slots_type *type = ir_allocate(generator->ir, sizeof *type);
    *type = (struct slots_type){
        .map = map, .generator = generator, .probing = generator->variant->table->probing};
    map->layout = define_layout(type);
    map->value = map->value_size == MAP_BYTES ? IR_U8 : IR_U64;
    type->search = define_search(type, "search", false);
    type->find_room = define_find_room(type);
    slots_define_storage(type);
    slots_define_operations(type);
    slots_define_iteration(type);
    slots_define_scans(type);
}

struct slots slots_param(const struct slots_type *type)
{
    return (struct slots){
        .type = type, .ir = type->generator->ir, .self = map_param(type->map).self};
}

ir_val *slots_field(const struct slots *s, const char *name)
{
    return ir_field(s->self, name);
}

static ir_val *key_index(const struct slots *s, ir_val *slot)
{
    const uint64_t run = s->type->probing->adjacent_keys;
    if (!slots_interleaved(s->type))
        return slot;
    return run == 1 ? ir_mul(slot, 2) : ir_add(slot, ir_and(slot, ~(run - 1)));
}

ir_val *slots_key(const struct slots *s, ir_val *slot)
{
    return ir_at(slots_field(s, "keys"), key_index(s, slot));
}

ir_val *slots_value(const struct slots *s, ir_val *slot)
{
    if (!slots_interleaved(s->type))
        return ir_at(slots_field(s, "values"), slot);
    return ir_at(slots_field(s, "keys"),
                 ir_add(key_index(s, slot), s->type->probing->adjacent_keys));
}

ir_val *slots_control(const struct slots *s, ir_val *index)
{
    return ir_at(slots_field(s, "control"), index);
}

static bool has_values(const struct slots *s)
{
    return s->type->map->value_size != MAP_SET;
}

ir_val *slots_value_pointer(const struct slots *s, ir_val *slot)
{
    ir_val *pointer =
        ir_let("value", ir_address(has_values(s) ? slots_value(s, slot) : slots_key(s, slot)));
    ir_assume(ir_ne(pointer, 0)); /* so that an inlined caller's test for NULL costs nothing */
    return pointer;
}

static struct index_range range_of(const struct slots *s)
{
    return (struct index_range){slots_field(s, "mask"), slots_field(s, "shift")};
}

ir_val *slots_mix(const struct slots *s, ir_val *key)
{
    const struct generator *generator = s->type->generator;
    return ir_let("mixed", index_mix(generator->variant, generator_hash(generator, key)));
}

ir_val *slots_home(const struct slots *s, ir_val *mixed)
{
    return index_place(s->type->generator->variant, mixed, range_of(s));
}

ir_val *slots_home_of(const struct slots *s, ir_val *stored)
{
    const struct generator *generator = s->type->generator;
    return slots_home(s, index_mix(generator->variant, generator_rehash(generator, stored)));
}

ir_val *slots_spare_bits(const struct slots *s, ir_val *mixed)
{
    return index_spare_bits(s->type->generator->variant, mixed, range_of(s));
}

ir_val *slots_wrap(const struct slots *s, ir_val *group)
{
    return ir_and(group, slots_field(s, "mask"));
}

ir_val *slots_match_control(const struct slots *s, ir_val *first, uint8_t byte)
{
    return ir_match_bytes(ir_address(slots_control(s, first)), ir_constant(s->ir, IR_U8, byte));
}

ir_val *slots_match_keys(const struct slots *s, ir_val *first, ir_val *word)
{
    ir_val *keys = ir_address(slots_key(s, first));
    if (s->type->generator->variant->isa == ISA_AVX2)
        return ir_match_words(keys, word);
    keys = ir_let("keys", keys);
    ir_val *matches = ir_cast(IR_U64, ir_eq(ir_at(keys, 0), word));
    for (uint32_t i = 1; i < 4; i++)
        matches = ir_or(matches, ir_shl(ir_cast(IR_U64, ir_eq(ir_at(keys, i), word)), i));
    return matches;
}

bool slots_compare_words(const struct slots *s)
{
    return variant_compares_words(s->type->generator->variant);
}

void slots_count_probe(const struct slots *s)
{
    counters_add(s->type->generator, COUNTER_PROBES, 1);
}

void slots_try(const struct slots *s, ir_val *slot, ir_val *stored, ir_val *key)
{
    if (s->key_is_new)
        return;
    IR_IF (ir_likely(ir_call(s->type->generator->equal, stored, key)))
        slots_found(s, slot);
}

void slots_found(const struct slots *s, ir_val *slot)
{
    ir_set(s->result, slot);
    ir_return(s->ir, true);
}

void slots_missing(const struct slots *s, ir_val *slot)
{
    if (slot)
        ir_set(s->result, slot);
    ir_return(s->ir, false);
}

void slots_move(const struct slots *s, ir_val *to, ir_val *from)
{
    ir_set(slots_key(s, to), slots_key(s, from));
    if (has_values(s))
        ir_set(slots_value(s, to), slots_value(s, from));
}

void slots_clear(const struct slots *s, ir_val *slot, uint64_t marker)
{
    ir_set(slots_key(s, slot), marker);
    if (has_values(s))
        ir_set(slots_value(s, slot), 0);
}

void slots_add_tombstone(const struct slots *s)
{
    ir_sub_from(slots_field(s, "limit"), 1);
}

void slots_reuse_tombstone(const struct slots *s, ir_val *if_so)
{
    ir_add_to(slots_field(s, "limit"), ir_cast(IR_U64, if_so));
}

ir_val *slots_has_room(const struct slots *s)
{
    return ir_lt(slots_field(s, "size"), slots_field(s, "limit"));
}

ir_val *slots_holds_key(const struct slots *s, ir_val *slot)
{
    return ir_ge(slots_key(s, slot), s->type->probing->markers);
}

ir_val *slots_hold_keys(const struct slots *s, ir_val *first)
{
    ir_val *vacant = ir_let("vacant", ir_u64(s->ir, 0));
    for (uint32_t i = 0; i < 16; i += 4)
        for (uint32_t marker = 0; marker < s->type->probing->markers; marker++)
            ir_or_into(vacant,
                       ir_shl(slots_match_keys(s, ir_add(first, i), ir_u64(s->ir, marker)), i));
    return ir_xor(vacant, UINT16_MAX);
}

ir_val *slots_is_marker(const struct slots *s, ir_val *key)
{
    return ir_unlikely(ir_lt(key, s->type->probing->markers));
}

ir_val *slots_aside(const struct slots *s, ir_val *marker)
{
    return ir_add(slots_field(s, "capacity"), marker);
}

ir_val *slots_marker_bit(const struct slots *s, ir_val *marker)
{
    return ir_shl(ir_u64(s->ir, 1), marker);
}

ir_val *slots_holds_marker(const struct slots *s, ir_val *marker)
{
    return ir_ne(ir_and(slots_field(s, "markers"), slots_marker_bit(s, marker)), 0);
}
