/* Hash functions. A new one is a struct hash and a row in hash.c. */
#pragma once

#include "jit/ir/ir.h"
#include "jit/variant.h"

struct hash {
    const char *name, *summary;
    uint32_t width; /* in bits; 0 if the modulus decides */
    /* Both give the hash zero-extended to 64 bits. `key` is a plain variable. */
    ir_val *(*emit)(const struct variant *variant, ir_val *key);
    uint64_t (*oracle)(uint64_t key, uint64_t modulus);
    /* Only for hashes that take a remainder. */
    uint32_t (*width_for)(uint64_t modulus);
    /* Optional: refuses a variant that the hash cannot serve. */
    bool (*check)(const struct variant *variant, GError **error);
};

extern const struct hash *const hashes[]; /* ends with NULL */

const struct hash *hash_named(const char *name);
bool hash_takes_remainder(const struct hash *hash);
uint32_t hash_width(const struct variant *variant);
bool hash_check(const struct variant *variant, GError **error);
/* The hash of a key word, computed on the host. */
uint64_t hash_expected(const struct variant *variant, uint64_t key);
/* The statements and the result of the variant's hash of a key word. */
ir_val *hash_emit(const struct variant *variant, ir_val *key);
