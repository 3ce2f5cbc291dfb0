/* The arithmetic is that of Granlund and Montgomery, "Division by invariant integers" (1994). */
#include "jit/hashes/remainder.h"

#include <inttypes.h>
#include <libdivide.h>

#include "jit/error.h"

typedef unsigned __int128 uint128;

static const uint64_t TOP_BIT = UINT64_C(1) << 63;

static bool is_power_of_two(uint64_t number)
{
    return (number & (number - 1)) == 0;
}

static uint64_t largest_key(bool signed_keys)
{
    return signed_keys ? TOP_BIT : UINT64_MAX;
}

bool remainder_multiplies(uint64_t modulus)
{
    return !is_power_of_two(modulus) && modulus < TOP_BIT;
}

/* Rounding the multiplier up adds an error in proportion to the key. It must stay under 2^shift. */
struct reciprocal remainder_reciprocal(uint64_t modulus, bool signed_keys)
{
    g_assert(remainder_multiplies(modulus));
    for (uint32_t shift = 64;; shift++) {
        const uint128 power = (uint128)1 << shift;
        const uint128 multiplier = power / modulus + 1;
        if ((multiplier * modulus - power) * largest_key(signed_keys) < power)
            return (struct reciprocal){(uint64_t)multiplier, shift, multiplier >> 64 != 0};
    }
}

/* Whether the middle column of the long multiplication fits 64 bits for every key. */
static bool never_carries(struct reciprocal reciprocal, bool signed_keys)
{
    const uint128 high = largest_key(signed_keys) >> 32, low = UINT32_MAX;
    const uint64_t c = reciprocal.multiplier >> 32, d = (uint32_t)reciprocal.multiplier;
    return !reciprocal.is_wide && high * d + low * c + (low * d >> 32) <= UINT64_MAX;
}

bool remainder_check(enum rem method, uint64_t modulus, bool signed_keys, GError **error)
{
    if (method != REM_LIMBS_SHORT && method != REM_KARATSUBA)
        return true;
    if (!remainder_multiplies(modulus) ||
        never_carries(remainder_reciprocal(modulus, signed_keys), signed_keys))
        return true;
    return jit_fail(error,
                    "%s drops carries that the reciprocal of %" PRIu64 " needs for large %s keys; "
                    "use --rem=limbs or another modulus",
                    rem_choices[method].name, modulus, signed_keys ? "signed" : "unsigned");
}

/* The top half of key * multiplier as a language without a wide multiply must build it. */
static ir_val *emit_limb_product(enum rem method, ir_val *key, uint64_t multiplier)
{
    ir_module *ir = ir_module_of(key);
    const uint64_t c = multiplier >> 32, d = (uint32_t)multiplier;
    ir_val *high = ir_let("high", ir_shr(key, 32));
    ir_val *low = ir_let("low", ir_and(key, UINT32_MAX));
    ir_val *top = ir_let("top", ir_mul(high, c));
    ir_val *bottom = ir_let("bottom", ir_mul(low, d));
    ir_val *middle = ir_local(ir, "middle", IR_U64);
    if (method == REM_KARATSUBA) {
        ir_set(middle, ir_sub(ir_sub(ir_mul(ir_add(high, low), c + d), top), bottom));
        ir_add_to(middle, ir_shr(bottom, 32));
    } else if (method == REM_LIMBS_SHORT) {
        ir_set(middle, ir_add(ir_add(ir_mul(high, d), ir_mul(low, c)), ir_shr(bottom, 32)));
    } else {
        ir_val *partial = ir_let("partial", ir_add(ir_mul(high, d), ir_shr(bottom, 32)));
        ir_add_to(top, ir_shr(partial, 32));
        ir_set(middle, ir_add(ir_mul(low, c), ir_and(partial, UINT32_MAX)));
    }
    return ir_add(top, ir_shr(middle, 32));
}

/* (key + product) / 2 without overflow, which stands for a multiplier's 65th bit. */
static ir_val *average(ir_val *key, ir_val *product)
{
    return ir_add(ir_shr(ir_sub(key, product), 1), product);
}

static ir_val *emit_unsigned(enum rem method, ir_val *key, uint64_t modulus, bool signed_keys)
{
    if (is_power_of_two(modulus))
        return ir_and(key, modulus - 1);
    if (modulus > TOP_BIT)
        return ir_sub(key, ir_mul(ir_cast(IR_U64, ir_ge(key, modulus)), modulus));

    const struct reciprocal reciprocal = remainder_reciprocal(modulus, signed_keys);
    ir_val *product =
        ir_let("product", method == REM_RECIPROCAL
                              ? ir_mul_high(key, ir_u64(ir_module_of(key), reciprocal.multiplier))
                              : emit_limb_product(method, key, reciprocal.multiplier));
    ir_val *quotient =
        ir_let("quotient", reciprocal.is_wide ? ir_shr(average(key, product), reciprocal.shift - 65)
                                              : ir_shr(product, reciprocal.shift - 64));
    return ir_sub(key, ir_mul(quotient, modulus));
}

static ir_val *emit_by_magnitude(enum rem method, ir_val *key, uint64_t modulus)
{
    ir_val *sign = ir_let("sign", ir_cast(IR_U64, ir_shr(key, 63)));
    ir_val *magnitude = ir_let("magnitude", ir_sub(ir_xor(ir_cast(IR_U64, key), sign), sign));
    ir_val *rest = emit_unsigned(method, magnitude, modulus, true);
    return ir_cast(IR_I64, ir_sub(ir_xor(rest, sign), sign));
}

/* Shifting rounds down, and C's division towards zero. */
static ir_val *towards_zero(ir_val *quotient, ir_val *key)
{
    return ir_sub(quotient, ir_shr(key, 63));
}

static ir_val *emit_signed_reciprocal(ir_val *key, uint64_t modulus)
{
    const struct reciprocal reciprocal = remainder_reciprocal(modulus, true);
    ir_val *multiplier = ir_constant(ir_module_of(key), IR_I64, reciprocal.multiplier);
    ir_val *product = ir_let("product", ir_mul_high(key, multiplier));
    if (reciprocal.multiplier >= TOP_BIT) /* it was read as 2^64 less than it is */
        ir_add_to(product, key);
    ir_val *quotient =
        ir_let("quotient", towards_zero(ir_shr(product, reciprocal.shift - 64), key));
    return ir_sub(key, ir_mul(quotient, modulus));
}

/* A value of the key's type that the optimiser must treat as computed at run time. */
static ir_val *at_run_time(const char *name, ir_val *key, uint64_t number)
{
    return ir_let(name, ir_cast(ir_type_of(key), ir_opaque(ir_u64(ir_module_of(key), number))));
}

/* libdivide's choice among three forms stays a run-time branch, as there. */
ir_val *remainder_emit_libdivide(ir_val *key, struct run_time_divisor by)
{
    ir_module *ir = ir_module_of(key);
    const bool is_signed = ir_type_of(key) == IR_I64;
    ir_val *quotient = ir_local(ir, "quotient", ir_type_of(key));
    IR_IF (ir_eq(by.magic, 0)) {
        ir_val *biased =
            is_signed ? ir_add(key, ir_and(ir_shr(key, 63), ir_sub(by.divisor, 1))) : key;
        ir_set(quotient, ir_shr(biased, by.shift));
    }
    IR_ELSE (ir) {
        ir_val *product = ir_let("product", ir_mul_high(key, by.magic));
        IR_IF (ir_ne(by.adds, 0))
            ir_set(product, is_signed ? ir_add(product, key) : average(key, product));
        ir_set(quotient, ir_shr(product, by.shift));
        if (is_signed)
            ir_set(quotient, towards_zero(quotient, key));
    }
    return ir_sub(key, ir_mul(quotient, by.divisor));
}

static ir_val *emit_libdivide(ir_val *key, uint64_t modulus)
{
    struct libdivide_u64_t found = libdivide_u64_gen(modulus);
    if (ir_type_of(key) == IR_I64) {
        const struct libdivide_s64_t for_signed = libdivide_s64_gen((int64_t)modulus);
        found = (struct libdivide_u64_t){(uint64_t)for_signed.magic, for_signed.more};
    }
    struct run_time_divisor by = {.divisor = at_run_time("divisor", key, modulus)};
    by.magic = at_run_time("magic", key, found.magic);
    by.adds = at_run_time("adds", key, found.more & LIBDIVIDE_ADD_MARKER);
    by.shift = at_run_time("shift", key, found.more & LIBDIVIDE_64_SHIFT_MASK);
    return remainder_emit_libdivide(key, by);
}

ir_val *remainder_emit(enum rem method, ir_val *key, uint64_t modulus)
{
    if (method == REM_CONST)
        return ir_rem(key, modulus);
    if (method == REM_DIV)
        return ir_rem(key, at_run_time("divisor", key, modulus));
    if (method == REM_LIBDIVIDE)
        return emit_libdivide(key, modulus);
    if (ir_type_of(key) == IR_U64)
        return emit_unsigned(method, key, modulus, false);
    if (method == REM_RECIPROCAL && remainder_multiplies(modulus))
        return emit_signed_reciprocal(key, modulus);
    return emit_by_magnitude(method, key, modulus);
}

ir_val *remainder_emit_inverse(ir_val *divisor)
{
    return ir_div(ir_u64(ir_module_of(divisor), UINT64_MAX), divisor);
}

/* Their product fits a word, and would not if the divisor were added once more. */
ir_val *remainder_emit_is_inverse(ir_val *word, ir_val *divisor)
{
    return ir_both(ir_eq(ir_mul_high(word, divisor), 0),
                   ir_lt(ir_not(ir_mul(word, divisor)), divisor));
}

/*
 * The narrow remainder is that of Lemire, Kaser and Kurz, "Faster remainder by direct computation"
 * (2019). A wide estimate is at most 1 too low, and too often so for a branch.
 */
ir_val *remainder_emit_by_inverse(enum ir_operator op, ir_val *key, ir_val *divisor,
                                  ir_val *inverse, bool are_narrow)
{
    if (are_narrow)
        return op == IR_DIV ? ir_mul_high(inverse, ir_add(key, 1))
                            : ir_mul_high(ir_mul(ir_add(inverse, 1), key), divisor);
    ir_val *estimate = ir_let("estimate", ir_mul_high(key, inverse));
    ir_val *left_over = ir_let("left_over", ir_sub(key, ir_mul(estimate, divisor)));
    ir_val *is_low = ir_let("is_low", ir_cast(IR_U64, ir_ge(left_over, divisor)));
    return op == IR_DIV ? ir_add(estimate, is_low)
                        : ir_sub(left_over, ir_and(divisor, ir_negate(is_low)));
}
