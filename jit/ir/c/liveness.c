/* Marks what has an effect, then whatever the marked code needs, until nothing is added. */
#include "jit/ir/c/liveness.h"

bool is_live(const struct liveness *liveness, const void *node)
{
    return g_hash_table_contains(liveness->live, node);
}

bool is_passed(const struct liveness *liveness, const ir_val *param)
{
    return is_live(liveness, param) || g_hash_table_contains(liveness->passed, param);
}

const ir_val *variable_of(const ir_val *place)
{
    while (place->kind == IR_VAL_FIELD ||
           (place->kind == IR_VAL_ELEMENT && place->operands[0]->type->kind == IR_TYPE_ARRAY))
        place = place->operands[0];
    return place->kind == IR_VAL_LOCAL || place->kind == IR_VAL_GLOBAL ? place : NULL;
}

static bool is_local(const ir_val *place)
{
    const ir_val *variable = variable_of(place);
    return variable && variable->kind == IR_VAL_LOCAL;
}

bool sets_dead_local(const struct liveness *liveness, const struct ir_statement *statement)
{
    return statement->place && is_local(statement->place) &&
           !is_live(liveness, variable_of(statement->place));
}

static bool block_has_effects(const struct ir_block *block);

/* A call that is not inlined counts as an effect, because its cost is what is being measured. */
static bool has_effects(const ir_val *value)
{
    if (!value)
        return false;
    if (value->kind == IR_VAL_CALL &&
        (value->callee->linkage != IR_INLINE || block_has_effects(&value->callee->body)))
        return true;
    if (value->kind == IR_VAL_PRIMITIVE &&
        (value->type == IR_VOID || value->primitive == IR_BARRIER))
        return true;
    for (uint32_t i = 0; i < value->operand_count; i++)
        if (has_effects(value->operands[i]))
            return true;
    return false;
}

static bool statement_has_effects(const struct ir_statement *statement)
{
    return (statement->place && !is_local(statement->place)) || has_effects(statement->value);
}

static bool block_has_effects(const struct ir_block *block)
{
    for (const struct ir_statement *each = block->first; each; each = each->next)
        if (statement_has_effects(each) || block_has_effects(&each->body) ||
            block_has_effects(&each->otherwise))
            return true;
    return false;
}

static bool breaks_out(const struct ir_block *block)
{
    for (const struct ir_statement *each = block->first; each; each = each->next)
        if (each->kind == IR_STATEMENT_BREAK ||
            (each->kind == IR_STATEMENT_IF &&
             (breaks_out(&each->body) || breaks_out(&each->otherwise))))
            return true;
    return false;
}

static bool falls_through(const struct ir_statement *statement)
{
    if (!statement)
        return true;
    if (statement->kind == IR_STATEMENT_IF)
        return falls_through(statement->body.last) || falls_through(statement->otherwise.last);
    if (statement->kind == IR_STATEMENT_LOOP)
        return statement->value || breaks_out(&statement->body);
    return statement->kind != IR_STATEMENT_BREAK && statement->kind != IR_STATEMENT_CONTINUE &&
           statement->kind != IR_STATEMENT_RETURN;
}

static void mark_value(struct liveness *liveness, const ir_val *value)
{
    if (!value)
        return;
    if (value->kind == IR_VAL_LOCAL)
        g_hash_table_add(liveness->live, (void *)value);
    const ir_function *callee = value->kind == IR_VAL_CALL ? value->callee : NULL;
    if (callee)
        g_hash_table_add(liveness->live, value->callee);
    for (uint32_t i = 0; i < value->operand_count; i++) {
        if (callee && (has_effects(value->operands[i]) ||
                       (callee->linkage != IR_INLINE && callee->linkage != IR_COLD)))
            g_hash_table_add(liveness->passed, callee->params[i]);
        if (!callee || is_passed(liveness, callee->params[i]))
            mark_value(liveness, value->operands[i]);
    }
}

static bool mark_block(struct liveness *liveness, const struct ir_block *block, bool in_live_loop);

static bool is_needed(struct liveness *liveness, const struct ir_statement *statement,
                      bool in_live_loop)
{
    switch (statement->kind) {
    case IR_STATEMENT_LET:
    case IR_STATEMENT_SET:
        return !sets_dead_local(liveness, statement);
    case IR_STATEMENT_IF: {
        const bool body = mark_block(liveness, &statement->body, in_live_loop);
        return mark_block(liveness, &statement->otherwise, in_live_loop) || body;
    }
    case IR_STATEMENT_LOOP:
    case IR_STATEMENT_FOR:
        return mark_block(liveness, &statement->body, is_live(liveness, statement));
    case IR_STATEMENT_SWITCH:
    case IR_STATEMENT_CASE:
        return mark_block(liveness, &statement->body, in_live_loop);
    case IR_STATEMENT_BREAK:
    case IR_STATEMENT_CONTINUE:
        return in_live_loop;
    case IR_STATEMENT_COMMENT:
        return statement->next && is_live(liveness, statement->next);
    default:
        return statement->kind == IR_STATEMENT_RETURN;
    }
}

/* Returns whether anything in the block is live. */
static bool mark_block(struct liveness *liveness, const struct ir_block *block, bool in_live_loop)
{
    bool any = false;
    for (const struct ir_statement *each = block->first; each; each = each->next) {
        if (is_needed(liveness, each, in_live_loop) || statement_has_effects(each)) {
            any = true;
            g_hash_table_add(liveness->live, (void *)each);
            mark_value(liveness, each->value);
            if (!sets_dead_local(liveness, each))
                mark_value(liveness, each->place);
        }
        if (!falls_through(each))
            break;
    }
    return any;
}

static guint marks_in(const struct liveness *liveness)
{
    return g_hash_table_size(liveness->live) + g_hash_table_size(liveness->passed);
}

struct liveness liveness_new(const ir_module *ir, const GPtrArray *roots)
{
    struct liveness liveness = {g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)};
    for (guint i = 0; i < roots->len; i++) {
        ir_function *root = roots->pdata[i];
        g_hash_table_add(liveness.live, root);
        for (uint32_t j = 0; j < root->param_count; j++)
            g_hash_table_add(liveness.passed, root->params[j]);
    }
    for (guint marks = 0; marks < marks_in(&liveness);) {
        marks = marks_in(&liveness);
        for (guint i = ir->functions->len; i-- > 0;) {
            const ir_function *function = ir->functions->pdata[i];
            if (is_live(&liveness, function))
                mark_block(&liveness, &function->body, false);
        }
    }
    return liveness;
}

void liveness_clear(struct liveness *liveness)
{
    g_hash_table_unref(liveness->live);
    g_hash_table_unref(liveness->passed);
}
