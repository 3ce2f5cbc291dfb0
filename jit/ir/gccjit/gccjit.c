/* Lowers functions and structured statements to libgccjit's basic blocks, and compiles them. */
#include "jit/ir/gccjit/gccjit.h"

#include "jit/error.h"
#include "jit/ir/gccjit/lowering.h"

/* libgccjit rejects unreachable blocks, so a label gets its block from the first jump to it. */
struct label {
    gcc_jit_block *block;
};

struct cursor {
    struct lowering *lowering;
    gcc_jit_function *function;
    gcc_jit_block *block; /* NULL where control cannot arrive */
    struct label *on_break, *on_continue;
};

static gcc_jit_block *block_of(const struct cursor *at, struct label *label)
{
    if (!label->block)
        label->block = gcc_jit_function_new_block(at->function, NULL);
    return label->block;
}

static void jump(struct cursor *at, struct label *label)
{
    if (at->block)
        gcc_jit_block_end_with_jump(at->block, NULL, block_of(at, label));
    at->block = NULL;
}

/* Goes on where the condition holds. */
static void jump_unless(struct cursor *at, const ir_val *condition, struct label *label)
{
    gcc_jit_block *holds = gcc_jit_function_new_block(at->function, NULL);
    gcc_jit_block_end_with_conditional(at->block, NULL, lower_value(at->lowering, condition), holds,
                                       block_of(at, label));
    at->block = holds;
}

static void declare_local(const struct cursor *at, const ir_val *local)
{
    gcc_jit_type *type = lower_type(at->lowering, local->type);
    g_hash_table_insert(at->lowering->made, (void *)local,
                        gcc_jit_function_new_local(at->function, NULL, type, local->name));
}

static void assign(const struct cursor *at, const ir_val *place, gcc_jit_rvalue *value)
{
    gcc_jit_block_add_assignment(at->block, NULL, lower_place(at->lowering, place), value);
}

static void lower_block(struct cursor *at, const struct ir_block *block);

static void lower_if(struct cursor *at, const struct ir_statement *statement)
{
    struct label otherwise = {NULL}, after = {NULL};
    jump_unless(at, statement->value, &otherwise);
    lower_block(at, &statement->body);
    jump(at, &after);
    at->block = otherwise.block;
    lower_block(at, &statement->otherwise);
    jump(at, &after);
    at->block = after.block;
}

static void lower_loop(struct cursor *outer, const struct ir_statement *loop)
{
    gcc_jit_context *context = outer->lowering->context;
    gcc_jit_type *word = lower_type(outer->lowering, IR_U64);
    struct label top = {NULL}, step = {NULL}, after = {NULL};
    struct cursor at = *outer;
    at.on_break = &after;
    at.on_continue = &step;

    if (loop->place) {
        declare_local(&at, loop->place);
        assign(&at, loop->place, gcc_jit_context_zero(context, word));
    }
    jump(&at, &top);
    at.block = top.block;
    if (loop->value)
        jump_unless(&at, loop->value, &after);
    lower_block(&at, &loop->body);
    jump(&at, &step);
    at.block = step.block;
    if (at.block && loop->place)
        gcc_jit_block_add_assignment_op(at.block, NULL, lower_place(at.lowering, loop->place),
                                        GCC_JIT_BINARY_OP_PLUS, gcc_jit_context_one(context, word));
    jump(&at, &top);
    outer->block = after.block;
}

static void lower_switch(struct cursor *at, const struct ir_statement *statement)
{
    gcc_jit_context *context = at->lowering->context;
    gcc_jit_block *before = at->block, *start = NULL;
    g_autoptr(GPtrArray) cases = g_ptr_array_new();
    for (const struct ir_statement *each = statement->body.first; each; each = each->next) {
        at->block = start = gcc_jit_function_new_block(at->function, NULL);
        lower_block(at, &each->body);
        gcc_jit_rvalue *number = gcc_jit_context_new_rvalue_from_long(
            context, lower_type(at->lowering, IR_U64), cases->len);
        if (each->next)
            g_ptr_array_add(cases, gcc_jit_context_new_case(context, number, number, start));
    }
    gcc_jit_block_end_with_switch(before, NULL, lower_value(at->lowering, statement->value), start,
                                  (int)cases->len, (gcc_jit_case **)cases->pdata);
}

static void lower_return(struct cursor *at, const ir_val *value)
{
    if (value)
        gcc_jit_block_end_with_return(at->block, NULL, lower_value(at->lowering, value));
    else
        gcc_jit_block_end_with_void_return(at->block, NULL);
    at->block = NULL;
}

static void lower_statement(struct cursor *at, const struct ir_statement *statement)
{
    switch (statement->kind) {
    case IR_STATEMENT_LET:
        declare_local(at, statement->place);
        if (statement->value)
            assign(at, statement->place, lower_value(at->lowering, statement->value));
        break;
    case IR_STATEMENT_SET:
        assign(at, statement->place, lower_value(at->lowering, statement->value));
        break;
    case IR_STATEMENT_DO:
        gcc_jit_block_add_eval(at->block, NULL, lower_value(at->lowering, statement->value));
        break;
    case IR_STATEMENT_IF:
        lower_if(at, statement);
        break;
    case IR_STATEMENT_LOOP:
    case IR_STATEMENT_FOR:
        lower_loop(at, statement);
        break;
    case IR_STATEMENT_SWITCH:
        lower_switch(at, statement);
        break;
    case IR_STATEMENT_BREAK:
        jump(at, at->on_break);
        break;
    case IR_STATEMENT_CONTINUE:
        jump(at, at->on_continue);
        break;
    case IR_STATEMENT_RETURN:
        lower_return(at, statement->value);
        break;
    case IR_STATEMENT_CASE:
    case IR_STATEMENT_COMMENT:
        break;
    }
}

static void lower_block(struct cursor *at, const struct ir_block *block)
{
    for (const struct ir_statement *each = block->first; each && at->block; each = each->next)
        lower_statement(at, each);
}

static void lower_function(struct lowering *lowering, const ir_function *function)
{
    static const enum gcc_jit_function_kind kinds[] = {
        [IR_INLINE] = GCC_JIT_FUNCTION_ALWAYS_INLINE, [IR_DIRECT] = GCC_JIT_FUNCTION_INTERNAL,
        [IR_INDIRECT] = GCC_JIT_FUNCTION_INTERNAL,    [IR_COLD] = GCC_JIT_FUNCTION_INTERNAL,
        [IR_EXPORTED] = GCC_JIT_FUNCTION_EXPORTED,    [IR_IMPORTED] = GCC_JIT_FUNCTION_IMPORTED,
    };
    gcc_jit_param *params[IR_MAX_OPERANDS];
    for (uint32_t i = 0; i < function->param_count; i++) {
        ir_val *param = function->params[i];
        params[i] = gcc_jit_context_new_param(lowering->context, NULL,
                                              lower_type(lowering, param->type), param->name);
        g_hash_table_insert(lowering->made, param, gcc_jit_param_as_lvalue(params[i]));
    }
    struct cursor at = {.lowering = lowering};
    at.function = gcc_jit_context_new_function(
        lowering->context, NULL, kinds[function->linkage], lower_type(lowering, function->result),
        function->name, (int)function->param_count, params, 0);
    g_hash_table_insert(lowering->made, (void *)function, at.function);
    if (function->linkage == IR_IMPORTED)
        return;
    at.block = gcc_jit_function_new_block(at.function, NULL);
    lower_block(&at, &function->body);
    if (at.block)
        lower_return(&at, NULL);
}

bool gccjit_compile(const ir_module *ir, const struct gccjit_options *options, const char *path,
                    GError **error)
{
    gcc_jit_context *context = gcc_jit_context_acquire();
    gcc_jit_context_set_bool_print_errors_to_stderr(context, false);
    gcc_jit_context_set_int_option(context, GCC_JIT_INT_OPTION_OPTIMIZATION_LEVEL, 2);

    g_autoptr(GHashTable) made = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) addresses = g_hash_table_new(NULL, NULL);
    struct lowering lowering = {
        .context = context, .isa = options->isa, .made = made, .addresses = addresses};
    target_configure(&lowering);
    for (const char *const *option = options->compiler; *option; option++)
        gcc_jit_context_add_command_line_option(context, *option);
    for (const char *const *option = options->driver; *option; option++)
        gcc_jit_context_add_driver_option(context, *option);

    g_autoptr(GPtrArray) functions = ir_reachable_functions(ir);
    for (guint i = 0; i < functions->len; i++)
        lower_function(&lowering, functions->pdata[i]);

    const enum gcc_jit_output_kind kind = options->stops_at_assembly
                                              ? GCC_JIT_OUTPUT_KIND_ASSEMBLER
                                              : GCC_JIT_OUTPUT_KIND_DYNAMIC_LIBRARY;
    if (!gcc_jit_context_get_first_error(context))
        gcc_jit_context_compile_to_file(context, kind, path);
    const char *problem = gcc_jit_context_get_first_error(context);
    const bool compiled = !problem;
    if (problem)
        g_set_error(error, JIT_ERROR, 0, "libgccjit: %s", problem);
    gcc_jit_context_release(context);
    return compiled;
}

char *gccjit_version(void)
{
    return g_strdup_printf("%d.%d.%d", gcc_jit_version_major(), gcc_jit_version_minor(),
                           gcc_jit_version_patchlevel());
}
