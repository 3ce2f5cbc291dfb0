/*
 * The 32-bit hashes of Pavel Zemtsov's Life series that combine a key's two halves, which for a
 * cell are x and y.
 */
#include "jit/hashes/hash.h"

static const uint64_t FOLD_FACTOR = 541725397157;

static ir_val *high_half(ir_val *word)
{
    return ir_cast(IR_U32, ir_shr(word, 32));
}

static ir_val *low_half(ir_val *word)
{
    return ir_cast(IR_U32, word);
}

static ir_val *emit_xor(const struct variant *variant G_GNUC_UNUSED, ir_val *key)
{
    return ir_cast(IR_U64, ir_xor(high_half(key), low_half(key)));
}

static uint64_t xor_of(uint64_t key, uint64_t modulus G_GNUC_UNUSED)
{
    return (uint32_t)(key >> 32 ^ key);
}

const struct hash xor_hash = {
    .name = "xor",
    .summary = "the halves xored, as Java's Long does",
    .width = 32,
    .emit = emit_xor,
    .oracle = xor_of,
};

static ir_val *emit_mul_fold(const struct variant *variant, ir_val *key)
{
    return emit_xor(variant, ir_let("product", ir_mul(key, FOLD_FACTOR)));
}

static uint64_t mul_fold_of(uint64_t key, uint64_t modulus)
{
    return xor_of(key * FOLD_FACTOR, modulus);
}

const struct hash mul_fold_hash = {
    .name = "mul-fold",
    .summary = "the halves of key * 541725397157, xored",
    .width = 32,
    .emit = emit_mul_fold,
    .oracle = mul_fold_of,
};

#define LINEAR_HASH(symbol, hash_name, a, b)                                                 \
    static ir_val *emit_##symbol(const struct variant *variant G_GNUC_UNUSED, ir_val *key)   \
    {                                                                                        \
        return ir_cast(IR_U64, ir_add(ir_mul(high_half(key), a), ir_mul(low_half(key), b))); \
    }                                                                                        \
    static uint64_t oracle_of_##symbol(uint64_t key, uint64_t modulus G_GNUC_UNUSED)         \
    {                                                                                        \
        return (uint32_t)((key >> 32) * (a) + key * (b));                                    \
    }                                                                                        \
    const struct hash symbol = {.name = (hash_name),                                         \
                                .summary = #a " * high half + " #b " * low half",            \
                                .width = 32,                                                 \
                                .emit = emit_##symbol,                                       \
                                .oracle = oracle_of_##symbol}

LINEAR_HASH(lin_3_5_hash, "lin-3-5", 3, 5);
LINEAR_HASH(lin_11_17_hash, "lin-11-17", 11, 17);
LINEAR_HASH(lin_primes_hash, "lin-primes", 1735499, 7436369);
