/*
 * Tables that mark a vacant slot with a key: all zeros, or 1 in the first byte for a tombstone.
 * A program may store those keys too, and they then lie aside, where no search goes.
 */
#include "jit/tables/slots/type.h"

enum { MATCHED_BYTES = 32 };

static ir_val *is_marker(const struct slots *s, ir_val *key, uint32_t count)
{
    return key_is_marker(s->type->generator, key, count);
}

ir_val *slots_occupied(const struct slots *s, ir_val *slot)
{
    const struct probing *probing = s->type->probing;
    if (probing->occupied)
        return probing->occupied(s, slot);
    return ir_not(is_marker(s, slots_key(s, slot), probing->markers));
}

static bool keys_fill_lanes(const struct slots_type *type)
{
    return key_fills_lane(type->generator->variant);
}

static ir_val *match_word(const struct slots *s, ir_val *first, ir_val *word)
{
    return ir_match_words(slots_keys_from(s, first),
                          ir_cast(ir_unsigned(ir_size_of(s->type->generator->key)), word));
}

ir_val *slots_match_key(const struct slots *s, ir_val *first, ir_val *key)
{
    const struct generator *generator = s->type->generator;
    return match_word(s, first, ir_is_struct(generator->key) ? key_word(generator, key, 0) : key);
}

static ir_val *match_zero_keys(const struct slots *s, ir_val *first)
{
    if (keys_fill_lanes(s->type))
        return match_word(s, first, ir_u64(s->ir, SLOTS_EMPTY));
    ir_val *empty = ir_let("empty", ir_u64(s->ir, 0));
    IR_FOR (s->ir, lane, s->group) {
        ir_val *is_empty = is_marker(s, slots_key(s, ir_add(first, lane)), 1);
        ir_or_into(empty, ir_shl(ir_cast(IR_U64, is_empty), lane));
    }
    return empty;
}

ir_val *slots_match_empty(const struct slots *s, ir_val *first)
{
    ir_val *empty = match_zero_keys(s, first);
    return s->unmoved ? ir_or(empty, ir_and(slots_unmoved_from(s, first), (1U << s->group) - 1))
                      : empty;
}

ir_val *slots_is_vacant(const struct slots *s, ir_val *slot, ir_val *seen, uint32_t markers)
{
    ir_val *is_empty = is_marker(s, seen, markers);
    return s->unmoved ? ir_either(is_empty, ir_ne(ir_and(slots_unmoved_from(s, slot), 1), 0))
                      : is_empty;
}

bool slots_have_occupied_16(const struct slots_type *type)
{
    return type->probing->occupied_16 ||
           (keys_fill_lanes(type) && type->arrangement != VALUES_IN_ENTRIES);
}

ir_val *slots_occupied_16(const struct slots *s, ir_val *first)
{
    const struct probing *probing = s->type->probing;
    if (probing->occupied_16)
        return probing->occupied_16(s, first);
    ir_val *vacant = ir_let("vacant", ir_u64(s->ir, 0));
    for (uint64_t i = 0; i < 16; i += MATCHED_BYTES / ir_size_of(s->type->generator->key))
        for (uint32_t marker = 0; marker < probing->markers; marker++)
            ir_or_into(vacant, ir_shl(match_word(s, ir_add(first, i), ir_u64(s->ir, marker)), i));
    return ir_xor(vacant, UINT16_MAX);
}

void slots_clear(const struct slots *s, ir_val *slot, uint64_t marker)
{
    const struct slots_type *type = s->type;
    if (type->probing->markers)
        key_set_marker(type->generator, slots_key(s, slot), ir_u64(s->ir, marker));
    if (slots_keep_zero_values(s))
        slots_zero_value(s, ir_address(slots_value(s, slot)));
}

ir_val *slots_open_marker(const struct slots *s, ir_val *key)
{
    if (!s->type->probing->markers || variant_stores_texts(s->type->generator->variant))
        return NULL;
    ir_open_if(ir_unlikely(is_marker(s, key, s->type->probing->markers)));
    return key_word(s->type->generator, key, 0);
}

ir_val *slots_aside(const struct slots *s, ir_val *marker)
{
    return ir_add(slots_field(s, "capacity"), marker);
}

static ir_val *bit_of(ir_val *marker)
{
    return ir_shl(ir_u64(ir_module_of(marker), 1), marker);
}

ir_val *slots_holds_marker(const struct slots *s, ir_val *marker)
{
    return ir_ne(ir_and(slots_field(s, "markers"), bit_of(marker)), 0);
}

ir_val *slots_add_marker(const struct slots *s, ir_val *marker)
{
    IR_IF (ir_not(slots_holds_marker(s, marker))) {
        ir_val *needed = ir_add(slots_field(s, "size"), 1);
        IR_IF (ir_not(ir_call(s->type->map->reserve, s->self, needed)))
            ir_return(s->ir, 0);
        ir_add_to(slots_field(s, "size"), 1);
        ir_or_into(slots_field(s, "markers"), bit_of(marker));
        key_set_marker(s->type->generator, slots_key(s, slots_aside(s, marker)), marker);
    }
    return slots_value_pointer(s, slots_aside(s, marker));
}

void slots_remove_marker(const struct slots *s, ir_val *marker)
{
    ir_xor_into(slots_field(s, "markers"), bit_of(marker));
    if (slots_have_values(s))
        slots_zero_value(s, ir_address(slots_value(s, slots_aside(s, marker))));
    ir_sub_from(slots_field(s, "size"), 1);
}
