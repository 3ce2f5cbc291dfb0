/* Builds expressions and checks their types. */
#include "jit/ir/tree.h"

ir_val *ir_val_new(ir_module *ir, enum ir_val_kind kind, const ir_type *type)
{
    ir_val *value = ir_allocate(ir, sizeof *value);
    *value = (ir_val){.kind = kind, .type = type, .module = ir};
    return value;
}

ir_val *ir_node(enum ir_val_kind kind, const ir_type *type, ir_val *first, ir_val *second)
{
    ir_val *value = ir_val_new(first->module, kind, type);
    value->operands[0] = first;
    value->operands[1] = second;
    value->operand_count = second ? 2 : 1;
    return value;
}

ir_module *ir_module_of(const ir_val *value)
{
    return value->module;
}

const ir_type *ir_type_of(const ir_val *value)
{
    return value->type;
}

struct ir_operand ir_operand_value(ir_val *value)
{
    return (struct ir_operand){.value = value};
}

struct ir_operand ir_operand_number(uint64_t number)
{
    return (struct ir_operand){.number = number};
}

ir_val *ir_typed(ir_module *ir, const ir_type *type, struct ir_operand operand)
{
    if (!operand.value)
        return ir_constant(ir, type, operand.number);
    if (type->kind == IR_TYPE_POINTER && operand.value->type->kind == IR_TYPE_POINTER)
        return ir_cast(type, operand.value);
    g_assert(ir_same_type(type, operand.value->type));
    return operand.value;
}

ir_val *ir_constant(ir_module *ir, const ir_type *type, uint64_t number)
{
    g_assert(type->kind != IR_TYPE_POINTER || number == 0);
    g_assert(type->bytes >= 8 || number >> (8 * type->bytes) == 0);
    ir_val *constant = ir_val_new(ir, IR_VAL_CONSTANT, type);
    constant->number = number;
    return constant;
}

ir_val *ir_u64(ir_module *ir, uint64_t number)
{
    return ir_constant(ir, IR_U64, number);
}

ir_val *ir_sizeof(ir_module *ir, const ir_type *type)
{
    ir_val *size = ir_val_new(ir, IR_VAL_SIZEOF, IR_U64);
    size->measured = type;
    return size;
}

/* Generators are simpler if they may shift by 0 or multiply by 1; the C text should not show it. */
static bool changes_nothing(enum ir_operator op, uint64_t number)
{
    if (op == IR_MUL || op == IR_DIV)
        return number == 1;
    return number == 0 && op < IR_EQ && op != IR_AND && op != IR_REM;
}

ir_val *ir_binary(enum ir_operator op, ir_val *left, struct ir_operand right)
{
    if (!right.value && changes_nothing(op, right.number))
        return left;
    ir_val *result = ir_node(IR_VAL_BINARY, op >= IR_EQ ? IR_BOOL : left->type, left,
                             ir_typed(left->module, left->type, right));
    result->op = op;
    return result;
}

ir_val *ir_not(ir_val *value)
{
    return ir_node(IR_VAL_NOT, value->type, value, NULL);
}

ir_val *ir_negate(ir_val *value)
{
    return ir_node(IR_VAL_NEGATE, value->type, value, NULL);
}

ir_val *ir_cast(const ir_type *type, ir_val *value)
{
    return ir_same_type(type, value->type) ? value : ir_node(IR_VAL_CAST, type, value, NULL);
}

ir_val *ir_element(ir_val *pointer_or_array, struct ir_operand index)
{
    g_assert(pointer_or_array->type->target);
    return ir_node(IR_VAL_ELEMENT, pointer_or_array->type->target, pointer_or_array,
                   ir_typed(pointer_or_array->module, IR_U64, index));
}

ir_val *ir_deref(ir_val *pointer)
{
    g_assert(pointer->type->kind == IR_TYPE_POINTER);
    if (pointer->kind == IR_VAL_ADDRESS)
        return pointer->operands[0];
    return ir_node(IR_VAL_DEREF, pointer->type->target, pointer, NULL);
}

ir_val *ir_field(ir_val *record, const char *name)
{
    if (record->type->kind == IR_TYPE_POINTER)
        record = ir_deref(record);
    const GPtrArray *fields = record->type->fields;
    for (guint i = 0; i < fields->len; i++) {
        const struct ir_field *field = fields->pdata[i];
        if (g_str_equal(field->name, name)) {
            ir_val *place = ir_node(IR_VAL_FIELD, field->type, record, NULL);
            place->field = field;
            return place;
        }
    }
    g_error("struct %s has no field %s", record->type->name, name);
}

ir_val *ir_address(ir_val *place)
{
    return ir_node(IR_VAL_ADDRESS, ir_pointer(place->module, place->type), place, NULL);
}

ir_val *ir_call_with(ir_function *function, ir_val *const *arguments)
{
    ir_module *ir = function->module;
    ir_val *call = ir_val_new(ir, IR_VAL_CALL, function->result);
    call->callee = function;
    call->operand_count = function->param_count;
    for (uint32_t i = 0; i < function->param_count; i++) {
        g_assert(arguments[i]);
        const ir_type *type = function->params[i]->type;
        ir_val *argument = type->target == arguments[i]->type && ir_is_struct(type->target)
                               ? ir_address(arguments[i])
                               : arguments[i];
        call->operands[i] = ir_typed(ir, type, IR_OPERAND(argument));
    }
    g_assert(!arguments[function->param_count]);
    return call;
}
