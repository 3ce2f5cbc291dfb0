/* The ways to take a remainder by a constant. Each gives exactly C's %, for every key. */
#pragma once

#include "jit/ir/ir.h"
#include "jit/variant.h"

/* key / modulus is (key * multiplier) >> shift, with 2^64 added to a wide multiplier. */
struct reciprocal {
    uint64_t multiplier;
    uint32_t shift; /* 64 or more */
    bool is_wide;
};

/* Whether the reciprocal methods multiply at all: 2^n needs a mask, 2^63 and above a comparison. */
bool remainder_multiplies(uint64_t modulus);
/* The smallest exact reciprocal. For signed keys it serves their absolute values. */
struct reciprocal remainder_reciprocal(uint64_t modulus, bool signed_keys);

bool remainder_check(enum rem method, uint64_t modulus, bool signed_keys, GError **error);
/* `key` is a plain variable, IR_U64 or IR_I64. The result has the same type. */
ir_val *remainder_emit(enum rem method, ir_val *key, uint64_t modulus);

/* libdivide's numbers for a divisor, as values of the key's type. */
struct run_time_divisor {
    ir_val *divisor, *magic, *adds, *shift;
};
ir_val *remainder_emit_libdivide(ir_val *key, struct run_time_divisor by);

/*
 * For a divisor that is known only at run time, one word is enough: its inverse, which is
 * UINT64_MAX / divisor. All operands are plain variables of IR_U64.
 */
ir_val *remainder_emit_inverse(ir_val *divisor);
/* Whether `word` is that inverse, without dividing. No word is the inverse of 0. */
ir_val *remainder_emit_is_inverse(ir_val *word, ir_val *divisor);
/* `op` is IR_REM or IR_DIV. Narrow operands are both below 2^32, which saves a correction. */
ir_val *remainder_emit_by_inverse(enum ir_operator op, ir_val *key, ir_val *divisor,
                                  ir_val *inverse, bool are_narrow);
