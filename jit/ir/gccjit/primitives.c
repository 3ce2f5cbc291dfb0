/*
 * The primitives. libgccjit has no target builtins, so the x86 instructions are extended asm.
 * An asm is a statement, so each sits in an always-inlined helper that an expression can call.
 * Every operand of an asm must exist before the asm does, or the compile crashes.
 */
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

static struct helper open_helper(struct lowering *lowering, const char *name, gcc_jit_type *result,
                                 gcc_jit_rvalue **operands, uint32_t count)
{
    struct helper helper = {.lowering = lowering, .context = lowering->context};
    gcc_jit_param *params[3];
    for (uint32_t i = 0; i < count; i++) {
        params[i] =
            gcc_jit_context_new_param(helper.context, NULL, gcc_jit_rvalue_get_type(operands[i]),
                                      (const char *[]){"a", "b", "c"}[i]);
        helper.params[i] = gcc_jit_param_as_rvalue(params[i]);
    }
    helper.function = gcc_jit_context_new_function(
        helper.context, NULL, GCC_JIT_FUNCTION_ALWAYS_INLINE, result, name, (int)count, params, 0);
    helper.block = gcc_jit_function_new_block(helper.function, NULL);
    return helper;
}

static gcc_jit_rvalue *emit_asm(const struct helper *helper, struct instruction instruction,
                                gcc_jit_type *result, gcc_jit_rvalue *first, gcc_jit_rvalue *second)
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

static gcc_jit_rvalue *cast(const struct helper *helper, gcc_jit_rvalue *value, gcc_jit_type *type)
{
    return gcc_jit_rvalue_get_type(value) == type
               ? value
               : gcc_jit_context_new_cast(helper->context, NULL, value, type);
}

/* Calls a GCC builtin, casting each argument to the type that it declares. */
static gcc_jit_rvalue *builtin(gcc_jit_context *context, const char *name, int count,
                               gcc_jit_rvalue **arguments)
{
    gcc_jit_function *function = gcc_jit_context_get_builtin_function(context, name);
    for (int i = 0; i < count; i++) {
        gcc_jit_rvalue *param = gcc_jit_param_as_rvalue(gcc_jit_function_get_param(function, i));
        arguments[i] =
            gcc_jit_context_new_cast(context, NULL, arguments[i], gcc_jit_rvalue_get_type(param));
    }
    return gcc_jit_context_new_call(context, NULL, function, count, arguments);
}

static gcc_jit_type *word_type(const struct helper *helper)
{
    return lower_type(helper->lowering, IR_U64);
}

static gcc_jit_rvalue *word(const struct helper *helper, long number)
{
    return gcc_jit_context_new_rvalue_from_long(helper->context, word_type(helper), number);
}

static gcc_jit_rvalue *binary(const struct helper *helper, gcc_jit_rvalue *left,
                              enum gcc_jit_binary_op op, gcc_jit_rvalue *right)
{
    gcc_jit_type *type = gcc_jit_rvalue_get_type(left);
    return gcc_jit_context_new_binary_op(helper->context, NULL, op, type, left,
                                         cast(helper, right, type));
}

/* A plain pointer to `type` would promise that type's alignment. */
static gcc_jit_lvalue *unaligned(gcc_jit_context *context, gcc_jit_type *type,
                                 gcc_jit_rvalue *address)
{
    gcc_jit_type *pointer = gcc_jit_type_get_pointer(gcc_jit_type_get_aligned(type, 1));
    return gcc_jit_rvalue_dereference(gcc_jit_context_new_cast(context, NULL, address, pointer),
                                      NULL);
}

static gcc_jit_rvalue *emit_load(const struct helper *helper, gcc_jit_type *type,
                                 gcc_jit_rvalue *from)
{
    gcc_jit_lvalue *loaded = gcc_jit_function_new_local(helper->function, NULL, type, "loaded");
    gcc_jit_block_add_assignment(helper->block, NULL, loaded,
                                 gcc_jit_lvalue_as_rvalue(unaligned(helper->context, type, from)));
    return gcc_jit_lvalue_as_rvalue(loaded);
}

static gcc_jit_rvalue *pointed_at(gcc_jit_rvalue *pointer)
{
    return gcc_jit_lvalue_as_rvalue(gcc_jit_rvalue_dereference(pointer, NULL));
}

static gcc_jit_type *vector_of(const struct helper *helper, const ir_type *lane, size_t count)
{
    return gcc_jit_type_get_vector(lower_type(helper->lowering, lane), count);
}

static gcc_jit_rvalue *broadcast(const struct helper *helper, gcc_jit_type *type, size_t count,
                                 gcc_jit_rvalue *value)
{
    gcc_jit_rvalue *lanes[16];
    for (size_t i = 0; i < count; i++)
        lanes[i] = value;
    return gcc_jit_context_new_rvalue_from_vector(helper->context, NULL, type, count, lanes);
}

/* `compare` takes the three-operand form under AVX, where mixing in SSE would stall. */
static gcc_jit_rvalue *emit_compare(const struct helper *helper, const char *compare,
                                    gcc_jit_rvalue *a, gcc_jit_rvalue *b)
{
    const bool avx = helper->lowering->has_avx2;
    g_autofree char *text = g_strdup_printf(avx ? "v%s %%2, %%1, %%0" : "%s %%2, %%0", compare);
    const struct instruction instruction = {
        .text = text, .output = "=x", .inputs = {avx ? "x" : "0", avx ? "xm" : "x"}};
    return emit_asm(helper, instruction, gcc_jit_rvalue_get_type(a), a, b);
}

static gcc_jit_rvalue *emit_mask(const struct helper *helper, const char *text,
                                 gcc_jit_rvalue *vector)
{
    const struct instruction instruction = {.text = text, .output = "=r", .inputs = {"x"}};
    return emit_asm(helper, instruction, word_type(helper), vector, NULL);
}

static gcc_jit_rvalue *emit_match(const struct helper *helper, gcc_jit_rvalue *from,
                                  const ir_type *lane, size_t count, const char *compare,
                                  const char *mask)
{
    gcc_jit_type *type = vector_of(helper, lane, count);
    gcc_jit_rvalue *loaded = emit_load(helper, type, from);
    gcc_jit_rvalue *wanted = broadcast(helper, type, count, helper->params[1]);
    return emit_mask(helper, mask, emit_compare(helper, compare, wanted, loaded));
}

/* The address `bytes` after a parameter. */
static gcc_jit_rvalue *further_on(const struct helper *helper, uint32_t param, long bytes)
{
    gcc_jit_rvalue *start = cast(helper, helper->params[param],
                                 gcc_jit_type_get_pointer(lower_type(helper->lowering, IR_U8)));
    return gcc_jit_lvalue_get_address(
        gcc_jit_context_new_array_access(helper->context, NULL, start, word(helper, bytes)), NULL);
}

static gcc_jit_rvalue *joined(const struct helper *helper, gcc_jit_rvalue *low,
                              gcc_jit_rvalue *high, long shift)
{
    return binary(helper, low, GCC_JIT_BINARY_OP_BITWISE_OR,
                  binary(helper, high, GCC_JIT_BINARY_OP_LSHIFT, word(helper, shift)));
}

static gcc_jit_rvalue *emit_match_words(const struct helper *helper)
{
    if (helper->lowering->has_avx2)
        return emit_match(helper, helper->params[0], IR_U64, 4, "pcmpeqq", "vmovmskpd %1, %k0");
    gcc_jit_rvalue *matches = word(helper, 0);
    for (long i = 0; i < 4; i++) {
        gcc_jit_rvalue *equal = gcc_jit_context_new_comparison(
            helper->context, NULL, GCC_JIT_COMPARISON_EQ,
            emit_load(helper, word_type(helper), further_on(helper, 0, 8 * i)), helper->params[1]);
        matches = joined(helper, matches, cast(helper, equal, word_type(helper)), i);
    }
    return matches;
}

static gcc_jit_rvalue *emit_match_half_words(const struct helper *helper)
{
    static const char MASK[] = "%vmovmskps %1, %k0";
    if (helper->lowering->has_avx2)
        return emit_match(helper, helper->params[0], IR_U32, 8, "pcmpeqd", MASK);
    return joined(helper, emit_match(helper, helper->params[0], IR_U32, 4, "pcmpeqd", MASK),
                  emit_match(helper, further_on(helper, 0, 16), IR_U32, 4, "pcmpeqd", MASK), 4);
}

static void emit_add_masked(const struct helper *helper, const ir_type *lane)
{
    const long bytes = helper->lowering->has_avx2 ? 32 : 16;
    const size_t count = (size_t)bytes / lane->bytes;
    gcc_jit_type *type = vector_of(helper, lane, count);
    for (long offset = 0; offset < 32; offset += bytes) {
        gcc_jit_rvalue *words = further_on(helper, 0, offset),
                       *mask = emit_load(helper, type, further_on(helper, 2, offset));
        gcc_jit_rvalue *added = binary(helper, mask, GCC_JIT_BINARY_OP_BITWISE_AND,
                                       broadcast(helper, type, count, helper->params[1]));
        gcc_jit_block_add_assignment(
            helper->block, NULL, unaligned(helper->context, type, words),
            binary(helper, emit_load(helper, type, words), GCC_JIT_BINARY_OP_PLUS, added));
    }
}

static gcc_jit_rvalue *emit_zero_mask(const struct helper *helper, gcc_jit_rvalue *lanes,
                                      size_t count)
{
    gcc_jit_rvalue *zero =
        gcc_jit_context_zero(helper->context, lower_type(helper->lowering, IR_U16));
    gcc_jit_rvalue *zeros = broadcast(helper, gcc_jit_rvalue_get_type(lanes), count, zero);
    return emit_mask(helper, "%vpmovmskb %1, %k0", emit_compare(helper, "pcmpeqw", lanes, zeros));
}

static gcc_jit_rvalue *emit_zero_lanes(const struct helper *helper)
{
    if (helper->lowering->has_avx2)
        return emit_zero_mask(helper, pointed_at(helper->params[0]), IR_LANE_COUNT);
    gcc_jit_type *half = vector_of(helper, IR_U16, IR_LANE_COUNT / 2);

    return joined(helper,
                  emit_zero_mask(helper, emit_load(helper, half, further_on(helper, 0, 0)),
                                 IR_LANE_COUNT / 2),
                  emit_zero_mask(helper, emit_load(helper, half, further_on(helper, 0, 16)),
                                 IR_LANE_COUNT / 2),
                  16);
}

static gcc_jit_rvalue *emit_mul_high(const struct helper *helper, enum gcc_jit_types wide)
{
    gcc_jit_rvalue *a =
        cast(helper, helper->params[0], gcc_jit_context_get_type(helper->context, wide));
    gcc_jit_rvalue *product = binary(helper, a, GCC_JIT_BINARY_OP_MULT, helper->params[1]);
    return cast(helper, binary(helper, product, GCC_JIT_BINARY_OP_RSHIFT, word(helper, 64)),
                gcc_jit_rvalue_get_type(helper->params[0]));
}

static void emit_assume(struct helper *helper)
{
    gcc_jit_block *holds = gcc_jit_function_new_block(helper->function, NULL);
    gcc_jit_block *broken = gcc_jit_function_new_block(helper->function, NULL);
    gcc_jit_block_end_with_conditional(helper->block, NULL, helper->params[0], holds, broken);
    gcc_jit_block_add_eval(broken, NULL,
                           builtin(helper->context, "__builtin_unreachable", 0, NULL));
    gcc_jit_block_end_with_jump(broken, NULL, holds);
    helper->block = holds;
}

/* Returns the helper's result, or NULL if it has none. */
static gcc_jit_rvalue *emit_helper(struct helper *helper, enum ir_primitive primitive)
{
    static const struct instruction scalar[] = {
        [IR_CRC32C_WORD] = {.text = "crc32q %2, %0", .output = "=r", .inputs = {"0", "r"}},
        [IR_CRC32C_BYTE] = {.text = "crc32b %2, %k0", .output = "=r", .inputs = {"0", "q"}},
        [IR_OPAQUE] = {.text = "", .output = "=r", .inputs = {"0"}},
        [IR_BARRIER] = {.text = "", .output = "=r", .inputs = {"0"}, .is_volatile = true},
    };
    gcc_jit_rvalue *a = helper->params[0], *b = helper->params[1];
    switch (primitive) {
    case IR_MUL_HIGH:
        return emit_mul_high(helper, GCC_JIT_TYPE_UINT128_T);
    case IR_MUL_HIGH_SIGNED:
        return emit_mul_high(helper, GCC_JIT_TYPE_INT128_T);

    case IR_MATCH_BYTES:
        return emit_match(helper, a, IR_U8, 16, "pcmpeqb", "%vpmovmskb %1, %k0");
    case IR_MATCH_WORDS:
        return emit_match_words(helper);
    case IR_MATCH_HALF_WORDS:
        return emit_match_half_words(helper);
    case IR_ADD_MASKED_WORDS:
        emit_add_masked(helper, IR_U64);
        return NULL;
    case IR_ADD_MASKED_HALF_WORDS:
        emit_add_masked(helper, IR_U32);
        return NULL;

    case IR_STORE_LANES:
        gcc_jit_block_add_assignment(
            helper->block, NULL,
            unaligned(helper->context, lower_type(helper->lowering, IR_LANES), a), pointed_at(b));
        return NULL;
    case IR_ZERO_LANES:
        return emit_zero_lanes(helper);
    case IR_ASSUME:
        emit_assume(helper);
        return NULL;
    default:
        return emit_asm(helper, scalar[primitive], word_type(helper), a, b);
    }
}

static gcc_jit_function *helper_for(struct lowering *lowering, const ir_val *value,
                                    gcc_jit_rvalue **operands)
{
    gcc_jit_function **known = &lowering->primitives[value->primitive];
    if (*known)
        return *known;
    g_autofree char *name = g_strdup_printf("primitive_%d", value->primitive);
    struct helper helper = open_helper(lowering, name, lower_type(lowering, value->type), operands,
                                       value->operand_count);
    gcc_jit_rvalue *result = emit_helper(&helper, value->primitive);
    if (result)
        gcc_jit_block_end_with_return(helper.block, NULL, result);
    else
        gcc_jit_block_end_with_void_return(helper.block, NULL);
    return *known = helper.function;
}

gcc_jit_rvalue *lower_primitive(struct lowering *lowering, const ir_val *value,
                                gcc_jit_rvalue **operands)
{
    gcc_jit_context *context = lowering->context;
    gcc_jit_type *type = lower_type(lowering, value->type);
    gcc_jit_rvalue *result;
    switch (value->primitive) {
    case IR_TRAILING_ZEROS:
        result = builtin(context, "__builtin_ctzll", 1, operands);
        break;
    case IR_COUNT_ONES:
        result = builtin(context, "__builtin_popcountll", 1, operands);
        break;
    case IR_LIKELY:
    case IR_UNLIKELY:
        operands[1] =
            gcc_jit_context_new_rvalue_from_int(context, type, value->primitive == IR_LIKELY);
        result = builtin(context, "__builtin_expect", 2, operands);
        break;
    case IR_COPY_BYTES:
        return builtin(context, "__builtin_memcpy", 3, operands);
    case IR_FILL_BYTES:
        return builtin(context, "__builtin_memset", 3, operands);
    case IR_PREFETCH:
        return builtin(context, "__builtin_prefetch", 1, operands);
    case IR_LOAD_LANES:
        return gcc_jit_lvalue_as_rvalue(unaligned(context, type, operands[0]));
    default:
        /* Passing lanes by value without AVX draws a note, which libgccjit takes for an error. */
        for (uint32_t i = 0; i < value->operand_count; i++)
            if (value->operands[i]->type == IR_LANES)
                operands[i] =
                    gcc_jit_lvalue_get_address(lower_place(lowering, value->operands[i]), NULL);
        return gcc_jit_context_new_call(context, NULL, helper_for(lowering, value, operands),
                                        (int)value->operand_count, operands);
    }
    return gcc_jit_context_new_cast(context, NULL, result, type);
}

gcc_jit_rvalue *lower_hidden_address(struct lowering *lowering, const ir_function *function)
{
    gcc_jit_function *hiding = g_hash_table_lookup(lowering->addresses, function);
    if (!hiding) {
        gcc_jit_rvalue *address =
            gcc_jit_function_get_address(g_hash_table_lookup(lowering->made, function), NULL);
        gcc_jit_type *type = gcc_jit_rvalue_get_type(address);
        g_autofree char *name = g_strconcat("address_of_", function->name, NULL);
        const struct helper helper = open_helper(lowering, name, type, NULL, 0);
        const struct instruction nothing = {.text = "", .output = "=r", .inputs = {"0"}};
        gcc_jit_block_end_with_return(helper.block, NULL,
                                      emit_asm(&helper, nothing, type, address, NULL));
        hiding = helper.function;
        g_hash_table_insert(lowering->addresses, (void *)function, hiding);
    }
    return gcc_jit_context_new_call(lowering->context, NULL, hiding, 0, NULL);
}
