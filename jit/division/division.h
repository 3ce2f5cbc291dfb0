/*
 * C's % and / for any operands, by a reciprocal that is remembered from one division to the next.
 * The same functions are timed as a kernel and printed into the header that a patch adds.
 *
 * A hash of the divisor chooses a slot, which holds one word: the inverse of some divisor, or 0.
 * The word itself shows whether it fits the divisor at hand. So nothing is ever locked or half
 * written, whatever threads and signal handlers do to the slot.
 */
#pragma once

#include "jit/ir/ir.h"

enum { DIVISION_SLOT_BITS = 8, DIVISION_SLOTS = 1 << DIVISION_SLOT_BITS };

/* How the slots are reached: uint64_t recall(slot), and void remember(slot, word). */
struct division_memory {
    ir_function *recall, *remember;
};

/* Slots in a plain array, for code that one thread runs. */
struct division_memory division_plain_memory(ir_module *ir);

/*
 * Defines `type f(dividend, divisor, usual)`, for IR_REM or IR_DIV and a type of 32 or 64 bits.
 * `usual` is a constant that the divisor is expected to be, or 0.
 */
ir_function *division_define(ir_module *ir, enum ir_operator op, const ir_type *type,
                             struct division_memory memory);

#define DIVISION_HEADER "lab_reciprocal.h"
/* Its text, which is the same for every program. */
char *division_header(void);
