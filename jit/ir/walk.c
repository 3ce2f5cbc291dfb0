/* Walks over a recorded tree, for the back ends. */
#include "jit/ir/tree.h"

static void visit_value(const ir_val *value, ir_visitor *visit, void *context)
{
    if (!value)
        return;
    for (uint32_t i = 0; i < value->operand_count; i++)
        visit_value(value->operands[i], visit, context);
    visit(value, context);
}

void ir_visit(const struct ir_block *block, ir_visitor *visit, void *context)
{
    for (const struct ir_statement *each = block->first; each; each = each->next) {
        visit_value(each->place, visit, context);
        visit_value(each->value, visit, context);
        ir_visit(&each->body, visit, context);
        ir_visit(&each->otherwise, visit, context);
    }
}

static void reach(ir_function *function, GPtrArray *reached);

static void reach_callee(const ir_val *value, void *reached)
{
    if (value->kind == IR_VAL_CALL)
        reach(value->callee, reached);
}

/* Generated code has no recursion, so this ends. */
static void reach(ir_function *function, GPtrArray *reached)
{
    if (g_ptr_array_find(reached, function, NULL))
        return;
    ir_visit(&function->body, reach_callee, reached);
    g_ptr_array_add(reached, function);
}

GPtrArray *ir_reachable_functions(const ir_module *ir)
{
    GPtrArray *reached = g_ptr_array_new();
    for (guint i = 0; i < ir->functions->len; i++) {
        ir_function *function = ir->functions->pdata[i];
        if (function->linkage == IR_EXPORTED)
            reach(function, reached);
    }
    return reached;
}
