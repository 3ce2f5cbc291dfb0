/* Lowers types and expressions. Each type, variable and function is made once and remembered. */
#include "jit/ir/gccjit/lowering.h"

static void *remember(struct lowering *lowering, const void *node, void *object)
{
    g_hash_table_insert(lowering->made, (void *)node, object);
    return object;
}

static gcc_jit_type *lower_struct(struct lowering *lowering, const ir_type *type)
{
    /* Remembered before its fields, which may point back at it. */
    gcc_jit_struct *record = gcc_jit_context_new_opaque_struct(lowering->context, NULL, type->name);
    remember(lowering, type, gcc_jit_struct_as_type(record));
    g_autofree gcc_jit_field **fields = g_new(gcc_jit_field *, type->fields->len);
    for (guint i = 0; i < type->fields->len; i++) {
        const struct ir_field *field = type->fields->pdata[i];
        gcc_jit_type *field_type = lower_type(lowering, field->type);
        fields[i] = gcc_jit_context_new_field(lowering->context, NULL, field_type, field->name);
        remember(lowering, field, fields[i]);
    }
    gcc_jit_struct_set_fields(record, NULL, (int)type->fields->len, fields);
    return gcc_jit_struct_as_type(record);
}

static gcc_jit_type *make_type(struct lowering *lowering, const ir_type *type)
{
    gcc_jit_context *context = lowering->context;
    switch (type->kind) {
    case IR_TYPE_VOID:
        return gcc_jit_context_get_type(context, GCC_JIT_TYPE_VOID);
    case IR_TYPE_BOOL:
        return gcc_jit_context_get_type(context, GCC_JIT_TYPE_BOOL);
    case IR_TYPE_INTEGER:
        return gcc_jit_context_get_int_type(context, (int)type->bytes, type->is_signed);
    case IR_TYPE_LANES:
        return gcc_jit_type_get_vector(lower_type(lowering, IR_U16), IR_LANE_COUNT);
    case IR_TYPE_POINTER:
        return gcc_jit_type_get_pointer(lower_type(lowering, type->target));
    case IR_TYPE_ARRAY:
        return gcc_jit_context_new_array_type(context, NULL, lower_type(lowering, type->target),
                                              (int)type->length);
    case IR_TYPE_STRUCT:
        return lower_struct(lowering, type);
    }
    g_assert_not_reached();
}

gcc_jit_type *lower_type(struct lowering *lowering, const ir_type *type)
{
    gcc_jit_type *known = g_hash_table_lookup(lowering->made, type);
    return known ? known : remember(lowering, type, make_type(lowering, type));
}

static gcc_jit_rvalue *lower_constant(struct lowering *lowering, const ir_type *type,
                                      uint64_t number)
{
    gcc_jit_context *context = lowering->context;
    gcc_jit_type *lowered = lower_type(lowering, type);
    if (type->kind == IR_TYPE_POINTER)
        return gcc_jit_context_null(context, lowered);
    if (type != IR_LANES)
        return gcc_jit_context_new_rvalue_from_long(context, lowered, (long)number);
    gcc_jit_rvalue *lanes[IR_LANE_COUNT];
    for (size_t i = 0; i < IR_LANE_COUNT; i++)
        lanes[i] = lower_constant(lowering, IR_U16, number);
    return gcc_jit_context_new_rvalue_from_vector(context, NULL, lowered, IR_LANE_COUNT, lanes);
}

static gcc_jit_lvalue *lower_global(struct lowering *lowering, const ir_val *global)
{
    gcc_jit_lvalue *made = g_hash_table_lookup(lowering->made, global);
    if (made)
        return made;
    made = gcc_jit_context_new_global(
        lowering->context, NULL, global->data ? GCC_JIT_GLOBAL_INTERNAL : GCC_JIT_GLOBAL_EXPORTED,
        lower_type(lowering, global->type), global->name);
    if (global->data)
        gcc_jit_global_set_initializer(made, global->data, ir_size_of(global->type));
    return remember(lowering, global, made);
}

gcc_jit_lvalue *lower_place(struct lowering *lowering, const ir_val *place)
{
    ir_val *const *operands = place->operands;
    switch (place->kind) {
    case IR_VAL_LOCAL:
        return g_hash_table_lookup(lowering->made, place);
    case IR_VAL_GLOBAL:
        return lower_global(lowering, place);
    case IR_VAL_ELEMENT:
        return gcc_jit_context_new_array_access(lowering->context, NULL,
                                                lower_value(lowering, operands[0]),
                                                lower_value(lowering, operands[1]));
    case IR_VAL_DEREF:
        return gcc_jit_rvalue_dereference(lower_value(lowering, operands[0]), NULL);
    case IR_VAL_FIELD:
        lower_type(lowering, operands[0]->type);
        return gcc_jit_lvalue_access_field(lower_place(lowering, operands[0]), NULL,
                                           g_hash_table_lookup(lowering->made, place->field));
    default:
        g_error("an expression of kind %d is not a place", place->kind);
    }
}

static gcc_jit_rvalue *lower_binary(struct lowering *lowering, const ir_val *value,
                                    gcc_jit_rvalue **operands)
{
    static const enum gcc_jit_binary_op operators[] = {
        [IR_ADD] = GCC_JIT_BINARY_OP_PLUS,         [IR_SUB] = GCC_JIT_BINARY_OP_MINUS,
        [IR_MUL] = GCC_JIT_BINARY_OP_MULT,         [IR_DIV] = GCC_JIT_BINARY_OP_DIVIDE,
        [IR_REM] = GCC_JIT_BINARY_OP_MODULO,       [IR_AND] = GCC_JIT_BINARY_OP_BITWISE_AND,
        [IR_OR] = GCC_JIT_BINARY_OP_BITWISE_OR,    [IR_XOR] = GCC_JIT_BINARY_OP_BITWISE_XOR,
        [IR_SHL] = GCC_JIT_BINARY_OP_LSHIFT,       [IR_SHR] = GCC_JIT_BINARY_OP_RSHIFT,
        [IR_BOTH] = GCC_JIT_BINARY_OP_LOGICAL_AND, [IR_EITHER] = GCC_JIT_BINARY_OP_LOGICAL_OR,
    };
    static const enum gcc_jit_comparison comparisons[] = {
        [IR_EQ] = GCC_JIT_COMPARISON_EQ, [IR_NE] = GCC_JIT_COMPARISON_NE,
        [IR_LT] = GCC_JIT_COMPARISON_LT, [IR_LE] = GCC_JIT_COMPARISON_LE,
        [IR_GT] = GCC_JIT_COMPARISON_GT, [IR_GE] = GCC_JIT_COMPARISON_GE,
    };
    if (value->op >= IR_EQ && value->op <= IR_GE)
        return gcc_jit_context_new_comparison(lowering->context, NULL, comparisons[value->op],
                                              operands[0], operands[1]);
    return gcc_jit_context_new_binary_op(lowering->context, NULL, operators[value->op],
                                         lower_type(lowering, value->type), operands[0],
                                         operands[1]);
}

static gcc_jit_rvalue *lower_call(struct lowering *lowering, const ir_val *call,
                                  gcc_jit_rvalue **arguments)
{
    const int count = (int)call->operand_count;
    if (call->callee->linkage == IR_INDIRECT)
        return gcc_jit_context_new_call_through_ptr(lowering->context, NULL,
                                                    lower_hidden_address(lowering, call->callee),
                                                    count, arguments);
    return gcc_jit_context_new_call(lowering->context, NULL,
                                    g_hash_table_lookup(lowering->made, call->callee), count,
                                    arguments);
}

static gcc_jit_rvalue *lower_operation(struct lowering *lowering, const ir_val *value)
{
    gcc_jit_context *context = lowering->context;
    gcc_jit_type *type = lower_type(lowering, value->type);
    gcc_jit_rvalue *operands[IR_MAX_OPERANDS] = {NULL};
    for (uint32_t i = 0; i < value->operand_count; i++)
        operands[i] = lower_value(lowering, value->operands[i]);

    switch (value->kind) {
    case IR_VAL_BINARY:
        return lower_binary(lowering, value, operands);
    case IR_VAL_NOT:
        return gcc_jit_context_new_unary_op(context, NULL,
                                            value->type == IR_BOOL
                                                ? GCC_JIT_UNARY_OP_LOGICAL_NEGATE
                                                : GCC_JIT_UNARY_OP_BITWISE_NEGATE,
                                            type, operands[0]);
    case IR_VAL_NEGATE:
        return gcc_jit_context_new_unary_op(context, NULL, GCC_JIT_UNARY_OP_MINUS, type,
                                            operands[0]);
    case IR_VAL_CAST:
        if ((value->type->kind == IR_TYPE_POINTER) !=
            (value->operands[0]->type->kind == IR_TYPE_POINTER))
            return gcc_jit_context_new_bitcast(context, NULL, operands[0], type);
        return gcc_jit_context_new_cast(context, NULL, operands[0], type);
    case IR_VAL_CALL:
        return lower_call(lowering, value, operands);
    default:
        return lower_primitive(lowering, value, operands);
    }
}

gcc_jit_rvalue *lower_value(struct lowering *lowering, const ir_val *value)
{
    switch (value->kind) {
    case IR_VAL_CONSTANT:
        return lower_constant(lowering, value->type, value->number);
    case IR_VAL_SIZEOF:
        return lower_constant(lowering, IR_U64, ir_size_of(value->measured));
    case IR_VAL_ADDRESS:
        return gcc_jit_lvalue_get_address(lower_place(lowering, value->operands[0]), NULL);
    case IR_VAL_LOCAL:
    case IR_VAL_GLOBAL:
    case IR_VAL_ELEMENT:
    case IR_VAL_DEREF:
    case IR_VAL_FIELD:
        return gcc_jit_lvalue_as_rvalue(lower_place(lowering, value));
    default:
        return lower_operation(lowering, value);
    }
}
