/* Records statements into the innermost open block. */
#include "jit/ir/tree.h"

static struct ir_open_block innermost(const ir_module *ir)
{
    g_assert(ir->open_blocks->len > 0);
    return g_array_index(ir->open_blocks, struct ir_open_block, ir->open_blocks->len - 1);
}

static struct ir_statement *append(ir_module *ir, enum ir_statement_kind kind, ir_val *place,
                                   ir_val *value)
{
    struct ir_statement *statement = ir_allocate(ir, sizeof *statement);
    *statement = (struct ir_statement){.kind = kind, .place = place, .value = value};
    struct ir_block *block = innermost(ir).block;
    *(block->last ? &block->last->next : &block->first) = statement;
    block->last = statement;
    return statement;
}

static ir_val *variable(ir_module *ir, const char *name, const ir_type *type)
{
    ir_val *local = ir_val_new(ir, IR_VAL_LOCAL, type);
    local->name = name;
    return local;
}

ir_val *ir_param(ir_module *ir, const char *name, const ir_type *type)
{
    ir_function *function = innermost(ir).function;
    g_assert(function->param_count < IR_MAX_OPERANDS);
    return function->params[function->param_count++] = variable(ir, name, type);
}

ir_val *ir_let(const char *name, ir_val *value)
{
    ir_module *ir = value->module;
    return append(ir, IR_STATEMENT_LET, variable(ir, name, value->type), value)->place;
}

ir_val *ir_local(ir_module *ir, const char *name, const ir_type *type)
{
    return append(ir, IR_STATEMENT_LET, variable(ir, name, type), NULL)->place;
}

void ir_assign(ir_val *place, struct ir_operand value)
{
    if (value.value != place)
        append(place->module, IR_STATEMENT_SET, place, ir_typed(place->module, place->type, value));
}

void ir_update(enum ir_operator op, ir_val *place, struct ir_operand value)
{
    ir_set(place, ir_binary(op, place, value));
}

void ir_do(ir_val *call)
{
    append(call->module, IR_STATEMENT_DO, NULL, call);
}

void ir_return_operand(ir_module *ir, struct ir_operand value)
{
    append(ir, IR_STATEMENT_RETURN, NULL, ir_typed(ir, innermost(ir).function->result, value));
}

void ir_leave(ir_module *ir)
{
    append(ir, IR_STATEMENT_RETURN, NULL, NULL);
}

void ir_break(ir_module *ir)
{
    append(ir, IR_STATEMENT_BREAK, NULL, NULL);
}

void ir_continue(ir_module *ir)
{
    append(ir, IR_STATEMENT_CONTINUE, NULL, NULL);
}

void ir_comment(ir_module *ir, const char *text)
{
    append(ir, IR_STATEMENT_COMMENT, NULL, NULL)->comment = text;
}

static ir_module *open_in(ir_function *function, struct ir_block *block)
{
    const struct ir_open_block open = {function, block};
    g_array_append_vals(function->module->open_blocks, &open, 1);
    return function->module;
}

static ir_module *open_nested(ir_module *ir, struct ir_block *block)
{
    return open_in(innermost(ir).function, block);
}

ir_module *ir_open_body(ir_function *function)
{
    return open_in(function, &function->body);
}

ir_module *ir_open_if(ir_val *condition)
{
    g_assert(condition->type == IR_BOOL);
    ir_module *ir = condition->module;
    return open_nested(ir, &append(ir, IR_STATEMENT_IF, NULL, condition)->body);
}

ir_module *ir_open_else(ir_module *ir)
{
    struct ir_statement *previous = innermost(ir).block->last;
    g_assert(previous && previous->kind == IR_STATEMENT_IF);
    return open_nested(ir, &previous->otherwise);
}

ir_module *ir_open_loop(ir_module *ir, ir_val *condition)
{
    return open_nested(ir, &append(ir, IR_STATEMENT_LOOP, NULL, condition)->body);
}

ir_module *ir_open_while(ir_val *condition)
{
    g_assert(condition->type == IR_BOOL);
    return ir_open_loop(condition->module, condition);
}

ir_module *ir_open_switch(ir_val *number)
{
    g_assert(number->type == IR_U64);
    ir_module *ir = number->module;
    return open_nested(ir, &append(ir, IR_STATEMENT_SWITCH, NULL, number)->body);
}

ir_module *ir_open_case(ir_module *ir)
{
    return open_nested(ir, &append(ir, IR_STATEMENT_CASE, NULL, NULL)->body);
}

ir_val *ir_open_for(ir_module *ir, const char *name, struct ir_operand end)
{
    ir_val *index = variable(ir, name, IR_U64);
    open_nested(ir, &append(ir, IR_STATEMENT_FOR, index, ir_binary(IR_LT, index, end))->body);
    return index;
}

void *ir_close(ir_module *ir)
{
    g_array_set_size(ir->open_blocks, ir->open_blocks->len - 1);
    return NULL;
}
