/* Statements, with braces only where a body is more than one plain statement. */
#include "jit/ir/c/printer.h"

static const struct ir_statement *live_from(const struct printer *printer,
                                            const struct ir_statement *statement)
{
    while (statement && !is_live(&printer->liveness, statement))
        statement = statement->next;
    return statement;
}

/* The block's one statement, or NULL if it has none or several. */
static const struct ir_statement *only_statement(const struct printer *printer,
                                                 const struct ir_block *block)
{
    const struct ir_statement *first = live_from(printer, block->first);
    return first && !live_from(printer, first->next) ? first : NULL;
}

static bool needs_braces(const struct printer *printer, const struct ir_block *block)
{
    const struct ir_statement *only = only_statement(printer, block);
    return !only || only->body.first || only->otherwise.first || only->kind == IR_STATEMENT_LET;
}

static void print_if(struct printer *printer, GString *out, const struct ir_statement *statement,
                     uint32_t depth, const char *lead)
{
    const bool has_else = live_from(printer, statement->otherwise.first);
    const bool inverted = has_else && !live_from(printer, statement->body.first);
    const struct ir_block *body = inverted ? &statement->otherwise : &statement->body;
    const struct ir_block *otherwise = has_else && !inverted ? &statement->otherwise : NULL;
    const bool braces =
        *lead || needs_braces(printer, body) || (otherwise && needs_braces(printer, otherwise));

    c_line(out, depth, "%sif (%s)%s", lead,
           (inverted ? c_negation : c_expression)(printer, statement->value), braces ? " {" : "");
    c_print_block(printer, out, body, depth + 1);
    const struct ir_statement *chained = otherwise ? only_statement(printer, otherwise) : NULL;
    if (chained && chained->kind == IR_STATEMENT_IF) {
        print_if(printer, out, chained, depth, "} else ");
        return;
    }
    if (otherwise) {
        c_line(out, depth, braces ? "} else {" : "else");
        c_print_block(printer, out, otherwise, depth + 1);
    }
    if (braces)
        c_line(out, depth, "}");
}

static void print_loop(struct printer *printer, GString *out, const struct ir_statement *loop,
                       uint32_t depth)
{
    const guint outer_names = printer->scope->len;
    const char *brace = needs_braces(printer, &loop->body) ? " {" : "";
    if (loop->place) {
        const char *declaration = c_declare_local(printer, loop->place);
        c_line(out, depth, "for (%s = 0; %s; %s++)%s", declaration,
               c_expression(printer, loop->value), c_expression(printer, loop->place), brace);
    } else if (loop->value) {
        c_line(out, depth, "while (%s)%s", c_expression(printer, loop->value), brace);
    } else {
        c_line(out, depth, "for (;;)%s", brace);
    }
    c_print_block(printer, out, &loop->body, depth + 1);
    if (*brace)
        c_line(out, depth, "}");
    g_ptr_array_set_size(printer->scope, (gint)outer_names);
}

static void print_switch(struct printer *printer, GString *out,
                         const struct ir_statement *statement, uint32_t depth)
{
    c_line(out, depth, "switch (%s) {", c_expression(printer, statement->value));
    uint32_t number = 0;
    for (const struct ir_statement *each = statement->body.first; each; each = each->next) {
        const char *brace = needs_braces(printer, &each->body) ? " {" : "";
        if (each->next)
            c_line(out, depth, "case %u:%s", number++, brace);
        else
            c_line(out, depth, "default:%s", brace);
        c_print_block(printer, out, &each->body, depth + 1);
        if (*brace)
            c_line(out, depth, "}");
    }
    c_line(out, depth, "}");
}

static void print_effect(struct printer *printer, GString *out, const ir_val *value, uint32_t depth)
{
    const bool is_call = value->kind == IR_VAL_CALL || value->kind == IR_VAL_PRIMITIVE;
    c_line(out, depth, is_call ? "%s;" : "(void)(%s);", c_expression(printer, value));
}

static void print_assignment(struct printer *printer, GString *out,
                             const struct ir_statement *statement, uint32_t depth)
{
    const ir_val *place = statement->place, *value = statement->value;
    if (sets_dead_local(&printer->liveness, statement))
        print_effect(printer, out, value, depth);
    else if (statement->kind == IR_STATEMENT_SET)
        c_line(out, depth, "%s;", c_assignment(printer, place, value));
    else if (value)
        c_line(out, depth, "%s = %s;", c_declare_local(printer, place),
               c_expression(printer, value));
    else
        c_line(out, depth, "%s;", c_declare_local(printer, place));
}

static void print_statement(struct printer *printer, GString *out,
                            const struct ir_statement *statement, uint32_t depth)
{
    switch (statement->kind) {
    case IR_STATEMENT_LET:
    case IR_STATEMENT_SET:
        print_assignment(printer, out, statement, depth);
        break;
    case IR_STATEMENT_DO:
        print_effect(printer, out, statement->value, depth);
        break;
    case IR_STATEMENT_IF:
        print_if(printer, out, statement, depth, "");
        break;
    case IR_STATEMENT_LOOP:
    case IR_STATEMENT_FOR:
        print_loop(printer, out, statement, depth);
        break;
    case IR_STATEMENT_SWITCH:
        print_switch(printer, out, statement, depth);
        break;
    case IR_STATEMENT_CASE:
        break;
    case IR_STATEMENT_BREAK:
        c_line(out, depth, "break;");
        break;
    case IR_STATEMENT_CONTINUE:
        c_line(out, depth, "continue;");
        break;
    case IR_STATEMENT_RETURN:
        if (statement->value)
            c_line(out, depth, "return %s;", c_expression(printer, statement->value));
        else
            c_line(out, depth, "return;");
        break;
    case IR_STATEMENT_COMMENT:
        if (!g_str_has_suffix(out->str, "{\n"))
            g_string_append_c(out, '\n');
        c_comment(out, depth, statement->comment);
        break;
    }
}

void c_print_block(struct printer *printer, GString *out, const struct ir_block *block,
                   uint32_t depth)
{
    const guint outer_names = printer->scope->len;
    for (const struct ir_statement *each = live_from(printer, block->first); each;
         each = live_from(printer, each->next))
        print_statement(printer, out, each, depth);
    g_ptr_array_set_size(printer->scope, (gint)outer_names);
}
