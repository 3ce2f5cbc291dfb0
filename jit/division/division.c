#include "jit/division/division.h"

#include "jit/hashes/remainder.h"

/* 2^64 over the golden ratio, which spreads both primes and powers of two over the slots. */
static const uint64_t SPREADER = UINT64_C(0x9E3779B97F4A7C15);

struct division_memory division_plain_memory(ir_module *ir)
{
    ir_val *slots = ir_global(ir, "inverses", ir_array(ir, IR_U64, DIVISION_SLOTS));
    const struct division_memory memory = {ir_function_new(ir, IR_INLINE, IR_U64, "recall"),
                                           ir_function_new(ir, IR_INLINE, IR_VOID, "remember")};
    IR_BODY (memory.recall)
        ir_return(ir, ir_at(slots, ir_param(ir, "slot", IR_U64)));
    IR_BODY (memory.remember) {
        ir_val *slot = ir_param(ir, "slot", IR_U64);
        ir_set(ir_at(slots, slot), ir_param(ir, "word", IR_U64));
    }
    return memory;
}

static ir_function *define_inverse_of(ir_module *ir, struct division_memory memory)
{
    ir_function *function = ir_function_named(ir, "inverse_of");
    if (function)
        return function;
    function = ir_function_new(ir, IR_INLINE, IR_U64, "inverse_of");
    ir_describe(function, "UINT64_MAX / divisor. It divides only if the slot holds another.");
    IR_BODY (function) {
        ir_val *divisor = ir_param(ir, "divisor", IR_U64);
        ir_val *slot = ir_let("slot", ir_shr(ir_mul(divisor, SPREADER), 64 - DIVISION_SLOT_BITS));
        ir_val *inverse = ir_let("inverse", ir_call(memory.recall, slot));
        IR_IF (ir_unlikely(ir_not(remainder_emit_is_inverse(inverse, divisor)))) {
            ir_set(inverse, remainder_emit_inverse(divisor));
            ir_do(ir_call(memory.remember, slot, inverse));
        }
        ir_return(ir, inverse);
    }
    return function;
}

static bool is_signed(const ir_type *type)
{
    return type == IR_I32 || type == IR_I64;
}

/* `sign` has all its bits set, or none. */
static ir_val *negated_if(ir_val *sign, ir_val *word)
{
    return ir_sub(ir_xor(word, sign), sign);
}

/* For a positive divisor, C gives both results the sign of the dividend. */
static ir_val *emit_by_inverse(enum ir_operator op, ir_val *dividend, ir_val *divisor,
                               ir_function *inverse_of)
{
    const ir_type *type = ir_type_of(dividend);
    const bool is_narrow = ir_size_of(type) < sizeof(uint64_t);
    ir_val *by = type == IR_U64 ? divisor : ir_let("wide_divisor", ir_cast(IR_U64, divisor));
    ir_val *inverse = ir_let("inverse", ir_call(inverse_of, by));
    if (!is_signed(type))
        return remainder_emit_by_inverse(op, ir_cast(IR_U64, dividend), by, inverse, is_narrow);
    ir_val *sign = ir_let("sign_bits", ir_cast(IR_U64, ir_shr(ir_cast(IR_I64, dividend), 63)));
    ir_val *magnitude = ir_let("magnitude", negated_if(sign, ir_cast(IR_U64, dividend)));
    return negated_if(sign, remainder_emit_by_inverse(op, magnitude, by, inverse, is_narrow));
}

ir_function *division_define(ir_module *ir, enum ir_operator op, const ir_type *type,
                             struct division_memory memory)
{
    ir_function *inverse_of = define_inverse_of(ir, memory);
    ir_function *function =
        ir_function_new(ir, IR_INLINE, type,
                        ir_format(ir, "%s_%c%u", op == IR_REM ? "rem" : "div",
                                  is_signed(type) ? 'i' : 'u', 8 * (uint32_t)ir_size_of(type)));
    IR_BODY (function) {
        ir_val *dividend = ir_param(ir, "dividend", type);
        ir_val *divisor = ir_param(ir, "divisor", type);
        ir_val *usual = ir_param(ir, "usual", type);
        IR_IF (ir_both(ir_gt(usual, 0), ir_likely(ir_eq(divisor, usual))))
            ir_return(ir, ir_binary(op, dividend, IR_OPERAND(usual)));
        /* This also keeps the processor's traps, for 0 and for the least number over -1. */
        if (is_signed(type))
            IR_IF (ir_unlikely(ir_le(divisor, 0)))
                ir_return(ir, ir_binary(op, dividend, IR_OPERAND(divisor)));
        ir_return(ir, ir_cast(type, emit_by_inverse(op, dividend, divisor, inverse_of)));
    }
    return function;
}
