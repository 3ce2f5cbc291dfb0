/* Keys in generated code. One that is a struct must be a place, since it is read by address. */
#pragma once

#include "jit/generator.h"

/* ---- key.c: the type and its equality ---- */

/* Defines the generator's `key`, `stored` and `equal`. */
void key_define(struct generator *generator);
/* Adds a key as a parameter of the open function, by address if it is a struct. */
ir_val *key_param(const struct generator *generator, const char *name);
/* The same for a map's operations: by value, and made fit for the variant's equality. */
ir_val *key_operand(const struct generator *generator);
/* Whether a key is 4 or 8 bytes without padding, so that a vector holds several. */
bool key_fills_lane(const struct variant *variant);
/* Whether the variant's equality is also one comparison of such lanes. */
bool key_compares_as_lane(const struct variant *variant);
/* The struct of a text key, or a pointer to it. */
ir_val *key_text(const struct generator *generator, const char *name, ir_val *key);
/* By memcmp. */
ir_val *key_same_bytes(ir_val *a, ir_val *b, ir_val *length);
/*
 * For the message of a check: "the key 7" or "the key (3, 4)". A check invents such keys, but takes
 * its texts from the user. The message goes into reports, so it gives only a text's length.
 */
char *key_in_words(const struct key_type *type, const void *key);

/* ---- words.c: a key as the IR_U64 words of key_type_word ---- */

ir_val *key_word(const struct generator *generator, ir_val *key, uint32_t index);
/* Bits outside the fields are dropped. */
void key_set_word(const struct generator *generator, ir_val *place, uint32_t index, ir_val *word);
void key_xor_word(const struct generator *generator, ir_val *place, uint32_t index, ir_val *word);
void key_zero_padding(const struct generator *generator, ir_val *place);
/* New variables: the key of all zeros, and the one whose first word alone is set. */
ir_val *key_zero(const struct generator *generator);
ir_val *key_of_word(const struct generator *generator, ir_val *word);
/* ir_barrier for a key. */
ir_val *key_barrier(const struct generator *generator, ir_val *key);
/* Whether the key, read as one long number, is less than `limit`. */
ir_val *key_is_below(const struct generator *generator, ir_val *key, uint64_t limit);
ir_val *key_words_equal(const struct generator *generator, ir_val *a, ir_val *b);

/* ---- stored.c: what a table keeps of a key. `table` is its layout, or a pointer to that. ---- */

void key_define_stored(struct generator *generator);
void key_add_fields(const struct generator *generator, ir_type *layout);
/* The part of storing that can fail: it then returns 0 from the open function. May give NULL. */
ir_val *key_prepare(const struct generator *generator, ir_val *table, ir_val *key);
void key_store(const struct generator *generator, ir_val *place, ir_val *key, ir_val *prepared);
ir_val *key_load(const struct generator *generator, ir_val *stored);
void key_release(const struct generator *generator, ir_val *table, ir_val *stored);
void key_release_all(const struct generator *generator, ir_val *table);
/* For tables that mark slots with the stored keys 0 and 1. */
ir_val *key_is_marker(const struct generator *generator, ir_val *stored, uint32_t markers);
void key_set_marker(const struct generator *generator, ir_val *place, ir_val *marker);
/* The body of `equal` for a struct text. */
void key_return_equal_text(ir_val *stored, ir_val *key, enum text_keys form);

/* ---- text_pool.c: the copies of one table's texts. Each stays put until it is given back. ---- */

/* A table holds a pointer to `layout`, NULL at first. Each function takes its address. */
struct text_pool {
    const ir_type *layout;
    ir_function *take;      /* uint8_t *(length): room for it and a zero byte, or NULL */
    ir_function *give_back; /* void (uint8_t *room, length) */
    ir_function *free_all;  /* void () */
};

const struct text_pool *text_pool_define(const struct generator *generator);

/* ---- host.c: keys that lab hands to generated code, where a text is the address of its struct
 * ---- */

/* Adds an array of such keys as a parameter of the open function. */
ir_val *key_array_param(const struct generator *generator, const char *name);
/* An element of that array, as a map's operations take it. */
ir_val *key_from_host(const struct generator *generator, ir_val *element);
/* Adds a parameter with room for a struct any_key, and gives the pointer that a map may fill. */
ir_val *key_out_param(const struct generator *generator, const char *name);
/* The arguments of a batch of up to `most` keys. `lengths` is NULL unless they are texts. */
struct key_batch {
    ir_val *keys, *lengths;
};
struct key_batch key_batch_from_host(const struct generator *generator, ir_val *keys, ir_val *count,
                                     uint32_t most);
/* Calls a function that takes a map, a batch's one or two arrays, and the further arguments. */
#define KEY_BATCH_CALL(function, map, batch, ...)                                         \
    ((batch).lengths ? ir_call(function, map, (batch).keys, (batch).lengths, __VA_ARGS__) \
                     : ir_call(function, map, (batch).keys, __VA_ARGS__))

/* ---- opaque.c ---- */

/* Defines the generator's keys, hash, equality and memory. Each function takes a context last. */
void key_define_opaque(struct generator *generator);
/* That argument. For any other type of key it is NULL, which ends the arguments of a call. */
ir_val *key_context(const struct generator *generator, ir_val *table);

/* ---- fold.c ---- */

/* key_type_fold, as a variable. */
ir_val *key_fold(const struct generator *generator, ir_val *key);
