/*
 * The words that primitives are written in. An asm is a statement, so each sits in an
 * always-inlined helper that an expression can call. Every operand of an asm must exist before the
 * asm does, or the compile crashes.
 */
#pragma once

#include "jit/ir/gccjit/lowering.h"

struct helper {
    struct lowering *lowering;
    gcc_jit_context *context;
    gcc_jit_function *function;
    gcc_jit_block *block;
    gcc_jit_rvalue *params[3];
};

/* A "0" input is tied to the output. */
struct instruction {
    const char *text;
    const char *output;
    const char *inputs[2];
    bool is_volatile;
};

static inline gcc_jit_rvalue *emit_asm(const struct helper *helper, struct instruction instruction,
                                       gcc_jit_type *result, gcc_jit_rvalue *first,
                                       gcc_jit_rvalue *second)
{
    gcc_jit_lvalue *output = gcc_jit_function_new_local(helper->function, NULL, result, "output");
    gcc_jit_extended_asm *statement =
        gcc_jit_block_add_extended_asm(helper->block, NULL, instruction.text);
    gcc_jit_extended_asm_set_volatile_flag(statement, instruction.is_volatile);
    gcc_jit_extended_asm_add_output_operand(statement, NULL, instruction.output, output);
    gcc_jit_extended_asm_add_input_operand(statement, NULL, instruction.inputs[0], first);
    if (second)
        gcc_jit_extended_asm_add_input_operand(statement, NULL, instruction.inputs[1], second);
    return gcc_jit_lvalue_as_rvalue(output);
}

static inline gcc_jit_rvalue *cast(const struct helper *helper, gcc_jit_rvalue *value,
                                   gcc_jit_type *type)
{
    return gcc_jit_rvalue_get_type(value) == type
               ? value
               : gcc_jit_context_new_cast(helper->context, NULL, value, type);
}

static inline gcc_jit_type *word_type(const struct helper *helper)
{
    return lower_type(helper->lowering, IR_U64);
}

static inline gcc_jit_rvalue *word(const struct helper *helper, long number)
{
    return gcc_jit_context_new_rvalue_from_long(helper->context, word_type(helper), number);
}

static inline gcc_jit_rvalue *binary(const struct helper *helper, gcc_jit_rvalue *left,
                                     enum gcc_jit_binary_op op, gcc_jit_rvalue *right)
{
    gcc_jit_type *type = gcc_jit_rvalue_get_type(left);
    return gcc_jit_context_new_binary_op(helper->context, NULL, op, type, left,
                                         cast(helper, right, type));
}

/* A plain pointer to `type` would promise that type's alignment. */
static inline gcc_jit_lvalue *unaligned(gcc_jit_context *context, gcc_jit_type *type,
                                        gcc_jit_rvalue *address)
{
    gcc_jit_type *pointer = gcc_jit_type_get_pointer(gcc_jit_type_get_aligned(type, 1));
    return gcc_jit_rvalue_dereference(gcc_jit_context_new_cast(context, NULL, address, pointer),
                                      NULL);
}

static inline gcc_jit_rvalue *emit_load(const struct helper *helper, gcc_jit_type *type,
                                        gcc_jit_rvalue *from)
{
    gcc_jit_lvalue *loaded = gcc_jit_function_new_local(helper->function, NULL, type, "loaded");
    gcc_jit_block_add_assignment(helper->block, NULL, loaded,
                                 gcc_jit_lvalue_as_rvalue(unaligned(helper->context, type, from)));
    return gcc_jit_lvalue_as_rvalue(loaded);
}

static inline gcc_jit_rvalue *pointed_at(gcc_jit_rvalue *pointer)
{
    return gcc_jit_lvalue_as_rvalue(gcc_jit_rvalue_dereference(pointer, NULL));
}

static inline gcc_jit_type *vector_of(const struct helper *helper, const ir_type *lane,
                                      size_t count)
{
    return gcc_jit_type_get_vector(lower_type(helper->lowering, lane), count);
}

static inline gcc_jit_rvalue *broadcast(const struct helper *helper, gcc_jit_type *type,
                                        size_t count, gcc_jit_rvalue *value)
{
    gcc_jit_rvalue *lanes[16];
    for (size_t i = 0; i < count; i++)
        lanes[i] = value;
    return gcc_jit_context_new_rvalue_from_vector(helper->context, NULL, type, count, lanes);
}

/* ---- What jit/target/ supplies ---- */

/* The body of a helper for a vector primitive or a CRC. Gives its result, or NULL if it has none.
 */
gcc_jit_rvalue *target_emit_primitive(const struct helper *helper, enum ir_primitive primitive);
