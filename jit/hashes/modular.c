/* The remainder of the key by the modulus, with the key read as unsigned or as signed. */
#include <inttypes.h>

#include "jit/error.h"
#include "jit/hashes/hash.h"
#include "jit/hashes/remainder.h"

static ir_val *emit_mod(const struct variant *variant, ir_val *key)
{
    return remainder_emit(variant->rem, key, variant->modulus);
}

static uint64_t mod_of(uint64_t key, uint64_t modulus)
{
    return key % modulus;
}

/* Of the largest remainder, or --index=high would leave half a table unused under 2^n. */
static uint32_t mod_width(uint64_t modulus)
{
    return g_bit_storage(modulus - 1);
}

static bool mod_check(const struct variant *variant, GError **error)
{
    return remainder_check(variant->rem, variant->modulus, false, error);
}

const struct hash mod_hash = {
    .name = "mod",
    .summary = "key % modulus, unsigned",
    .emit = emit_mod,
    .oracle = mod_of,
    .width_for = mod_width,
    .check = mod_check,
};

static uint32_t mod_signed_width(uint64_t modulus)
{
    return modulus > UINT64_C(1) << 31 ? 64 : 32;
}

static ir_val *emit_mod_signed(const struct variant *variant, ir_val *key)
{
    ir_val *signed_key = ir_let("signed_key", ir_cast(IR_I64, key));
    ir_val *rest = remainder_emit(variant->rem, signed_key, variant->modulus);
    return ir_cast(IR_U64, mod_signed_width(variant->modulus) == 32 ? ir_cast(IR_U32, rest) : rest);
}

static uint64_t mod_signed_of(uint64_t key, uint64_t modulus)
{
    const uint64_t rest = (uint64_t)((int64_t)key % (int64_t)modulus);
    return mod_signed_width(modulus) == 32 ? (uint32_t)rest : rest;
}

static bool mod_signed_check(const struct variant *variant, GError **error)
{
    if (variant->modulus > INT64_MAX)
        return jit_fail(error,
                        "modulus %" PRIu64 " is no signed 64-bit number; give mod-signed one up to "
                        "%" PRId64 ", or use --hash=mod",
                        variant->modulus, INT64_MAX);
    return remainder_check(variant->rem, variant->modulus, true, error);
}

const struct hash mod_signed_hash = {
    .name = "mod-signed",
    .summary = "key % modulus, signed, as Java computes it",
    .emit = emit_mod_signed,
    .oracle = mod_signed_of,
    .width_for = mod_signed_width,
    .check = mod_signed_check,
};
