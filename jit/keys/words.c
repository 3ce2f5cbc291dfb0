/* A key as words: one load takes in all the fields that share eight bytes. */
#include "jit/keys/key.h"

/* Equality tests this many words between branches. */
enum { WORDS_AT_ONCE = 4 };

static uint32_t bytes_in_word(const struct key_type *type, uint32_t index)
{
    return MIN(type->size - 8 * index, 8);
}

static bool word_has_padding(const struct key_type *type, uint32_t index)
{
    return key_type_mask(type, index) != UINT64_MAX >> (64 - 8 * bytes_in_word(type, index));
}

static ir_val *without_padding(const struct key_type *type, uint32_t index, ir_val *word)
{
    return word_has_padding(type, index) ? ir_and(word, key_type_mask(type, index)) : word;
}

static ir_val *pointer_to(ir_val *key, uint32_t offset)
{
    return offset ? ir_bytes_at(ir_address(key), offset) : ir_address(key);
}

ir_val *key_word(const struct generator *generator, ir_val *key, uint32_t index)
{
    if (!ir_is_struct(ir_type_of(key)))
        return ir_cast(IR_U64, key);
    const struct key_type *type = generator->variant->key_type;
    const uint32_t bytes = bytes_in_word(type, index);
    /* An odd tail takes one load too, which overlaps the word before it. */
    ir_val *word = index > 0 && !ir_unsigned(bytes)
                       ? ir_shr(ir_load(pointer_to(key, type->size - 8), 8), 8 * (8 - bytes))
                       : ir_load(pointer_to(key, 8 * index), bytes);
    return without_padding(type, index, word);
}

void key_set_word(const struct generator *generator, ir_val *place, uint32_t index, ir_val *word)
{
    const struct key_type *type = generator->variant->key_type;
    if (ir_is_struct(ir_type_of(place)))
        ir_store(pointer_to(place, 8 * index), bytes_in_word(type, index),
                 without_padding(type, index, word));
    else
        ir_set(place, ir_cast(ir_type_of(place), word));
}

void key_xor_word(const struct generator *generator, ir_val *place, uint32_t index, ir_val *word)
{
    key_set_word(generator, place, index, ir_xor(key_word(generator, place, index), word));
}

void key_zero_padding(const struct generator *generator, ir_val *place)
{
    const struct key_type *type = generator->variant->key_type;
    for (uint32_t i = 0; i < key_type_words(type); i++)
        if (word_has_padding(type, i))
            ir_store(pointer_to(place, 8 * i), bytes_in_word(type, i),
                     key_word(generator, place, i));
}

ir_val *key_zero(const struct generator *generator)
{
    if (!ir_is_struct(generator->key))
        return ir_let("key", ir_constant(generator->ir, generator->key, 0));
    ir_val *key = ir_local(generator->ir, "key", generator->key);
    ir_zero(key);
    return key;
}

ir_val *key_of_word(const struct generator *generator, ir_val *word)
{
    if (!ir_is_struct(generator->key))
        return ir_let("key", ir_cast(generator->key, word));
    ir_val *key = key_zero(generator);
    key_set_word(generator, key, 0, word);
    return key;
}

ir_val *key_barrier(const struct generator *generator, ir_val *key)
{
    const uint32_t words = key_type_words(generator->variant->key_type);
    if (words > 2) { /* It lives in memory, so hiding its address hides it. */
        ir_val *address = ir_barrier(ir_cast(IR_U64, ir_address(key)));
        return ir_deref(
            ir_let("hidden", ir_cast(ir_pointer(generator->ir, generator->key), address)));
    }
    if (!ir_is_struct(ir_type_of(key)))
        return ir_let("key", ir_cast(ir_type_of(key), ir_barrier(ir_cast(IR_U64, key))));
    ir_val *hidden = key_of_word(generator, ir_barrier(key_word(generator, key, 0)));
    if (words == 2)
        key_set_word(generator, hidden, 1, ir_barrier(key_word(generator, key, 1)));
    return hidden;
}

ir_val *key_is_below(const struct generator *generator, ir_val *key, uint64_t limit)
{
    const uint32_t words = key_type_words(generator->variant->key_type);
    if (!ir_is_struct(generator->key))
        return ir_lt(key, limit);
    ir_val *first = key_word(generator, key, 0);
    if (words == 1)
        return ir_lt(first, limit);
    ir_val *rest = key_word(generator, key, 1);
    for (uint32_t i = 2; i < words; i++)
        rest = ir_or(rest, key_word(generator, key, i));
    if (words == 2 && limit == 1)
        return ir_eq(ir_or(first, rest), 0);
    return ir_both(ir_lt(first, limit), ir_eq(rest, 0));
}

ir_val *key_words_equal(const struct generator *generator, ir_val *a, ir_val *b)
{
    if (!ir_is_struct(generator->key))
        return ir_eq(a, b);
    const uint32_t words = key_type_words(generator->variant->key_type);
    ir_val *equal = NULL;
    for (uint32_t first = 0; first < words; first += WORDS_AT_ONCE) {
        ir_val *differing = ir_xor(key_word(generator, a, first), key_word(generator, b, first));
        for (uint32_t i = first + 1; i < MIN(first + WORDS_AT_ONCE, words); i++)
            differing =
                ir_or(differing, ir_xor(key_word(generator, a, i), key_word(generator, b, i)));
        equal = equal ? ir_both(equal, ir_eq(differing, 0)) : ir_eq(differing, 0);
    }
    return equal;
}
