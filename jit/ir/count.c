/* Each counted expression becomes a call of an inline function that counts and then evaluates it.
 */
#include "jit/ir/tree.h"

static bool is_constant(const ir_val *value)
{
    return value->kind == IR_VAL_CONSTANT || value->kind == IR_VAL_SIZEOF;
}

static bool is_division(const ir_val *value)
{
    return value->kind == IR_VAL_BINARY && (value->op == IR_DIV || value->op == IR_REM) &&
           !is_constant(value->operands[1]);
}

/* GCC inlines a user's code, which no header declares, and a library function of a known length. */
static bool is_call(const ir_val *value)
{
    if (value->kind != IR_VAL_CALL)
        return false;
    if (value->callee->linkage == IR_IMPORTED)
        return value->callee->header && value->operand_count > 0 &&
               !is_constant(value->operands[value->operand_count - 1]);
    return value->callee->linkage == IR_DIRECT || value->callee->linkage == IR_INDIRECT;
}

static void count(const ir_val *visited, void *context)
{
    const struct ir_counts *counts = context;
    if (!is_call(visited) && !is_division(visited))
        return;
    ir_module *ir = visited->module;
    ir_val *inner = ir_val_new(ir, visited->kind, visited->type);
    *inner = *visited;
    ir_function *counting = ir_function_new(ir, IR_INLINE, visited->type,
                                            ir_format(ir, "counted_%u", ir->functions->len));
    IR_BODY (counting) {
        for (uint32_t i = 0; i < inner->operand_count; i++)
            inner->operands[i] =
                ir_param(ir, ir_format(ir, "operand%u", i), inner->operands[i]->type);
        ir_add_to(is_call(visited) ? counts->calls : counts->divisions, 1);
        if (is_call(visited) && visited->callee->linkage == IR_INDIRECT)
            ir_add_to(counts->pointer_calls, 1);
        if (visited->type == IR_VOID)
            ir_do(inner);
        else
            ir_return(ir, inner);
    }
    ir_val *replaced = (ir_val *)visited;
    replaced->kind = IR_VAL_CALL;
    replaced->callee = counting;
}

void ir_count_executed(ir_module *ir, struct ir_counts counts)
{
    for (guint i = ir->functions->len; i-- > 0;) {
        const ir_function *function = ir->functions->pdata[i];
        if (function->linkage != IR_COLD)
            ir_visit(&function->body, count, &counts);
    }
}
