/* Prints the functions first, and then whatever they turned out to need before them. */
#include <inttypes.h>

#include "jit/ir/c/printer.h"

static const char *signature_of(struct printer *printer, const ir_function *function)
{
    g_autoptr(GString) params = g_string_new(NULL);
    for (uint32_t i = 0; i < function->param_count; i++)
        if (is_passed(&printer->liveness, function->params[i]))
            g_string_append_printf(params, "%s%s", params->len ? ", " : "",
                                   c_declare_local(printer, function->params[i]));
    return c_declaration(printer, function->result,
                         ir_format(printer->ir, "%s(%s)", c_function_name(printer, function),
                                   params->len ? params->str : "void"));
}

static void print_body(struct printer *printer, GString *out, const ir_function *function)
{
    g_string_append(out, "{\n");
    for (uint32_t i = 0; i < function->param_count; i++) {
        const ir_val *param = function->params[i];
        if (is_passed(&printer->liveness, param) && !is_live(&printer->liveness, param))
            c_line(out, 1, "(void)%s;", c_expression(printer, param));
    }
    c_print_block(printer, out, &function->body, 1);
    g_string_append(out, "}\n");
}

static void print_function(struct printer *printer, GString *out, const ir_function *function)
{
    const enum ir_linkage linkage = function->linkage;
    if (linkage == IR_IMPORTED && function->header && *function->header) {
        c_include(printer, function->header);
        return;
    }
    g_string_append_c(out, '\n');
    if (function->purpose)
        c_comment(out, 0, function->purpose);
    const guint outer_names = printer->scope->len;
    const char *signature = signature_of(printer, function);
    if (linkage == IR_IMPORTED && function->header) {
        /* Under a name of its own, which no header's declaration can contradict. */
        c_line(out, 0, "extern %s __asm__(\"%s\");", signature, function->name);
    } else if (linkage == IR_IMPORTED || (linkage == IR_COLD && printer->options->only_from)) {
        c_line(out, 0, "%s;", signature);
    } else {
        if (linkage == IR_EXPORTED)
            c_line(out, 0, "%s", signature);
        else
            c_line(out, 0, "%s %s",
                   c_use(printer, linkage == IR_INLINE ? SUPPORT_INLINE : SUPPORT_NOINLINE),
                   signature);
        print_body(printer, out, function);
    }
    g_ptr_array_set_size(printer->scope, (gint)outer_names);
}

static void print_after_callees(struct printer *printer, GString *out, const ir_function *function,
                                GHashTable *printed)
{
    if (!g_hash_table_add(printed, (void *)function))
        return;
    g_autoptr(GPtrArray) callees = printer->callees = g_ptr_array_new();
    g_autoptr(GString) text = g_string_new(NULL);
    print_function(printer, text, function);
    for (guint i = 0; i < callees->len; i++)
        print_after_callees(printer, out, callees->pdata[i], printed);
    g_string_append(out, text->str);
}

static void print_global(struct printer *printer, GString *out, const ir_val *global)
{
    const char *declaration =
        c_declaration(printer, global->type, c_prefixed(printer, global->name));
    if (!global->data || printer->options->only_from) {
        g_string_append_printf(out, "\n%s%s;\n", global->data ? "extern const " : "", declaration);
        return;
    }
    const uint32_t bytes = global->type->target->bytes, in_a_row = bytes > 4 ? 4 : 8;
    g_string_append_printf(out, "\nstatic const %s = {", declaration);
    const uint8_t *data = global->data;
    if (data[0] == 0 && memcmp(data, data + 1, ir_size_of(global->type) - 1) == 0) {
        g_string_append(out, "0};\n");
        return;
    }
    for (uint32_t i = 0; i < global->type->length; i++) {
        uint64_t element = 0;
        memcpy(&element, data + i * bytes, bytes);
        g_string_append_printf(out, "%s0x%0*" PRIX64 ",", i % in_a_row ? " " : "\n    ",
                               (int)(2 * bytes), element);
    }
    g_string_append(out, "\n};\n");
}

static void print_struct(struct printer *printer, GString *out, const ir_type *type,
                         GHashTable *printed)
{
    while (type->kind == IR_TYPE_ARRAY)
        type = type->target;
    if (type->kind != IR_TYPE_STRUCT || type->fields->len == 0 ||
        !g_hash_table_add(printed, (void *)type))
        return;
    size_t widest = 0;
    for (guint i = 0; i < type->fields->len; i++) {
        const struct ir_field *field = type->fields->pdata[i];
        print_struct(printer, out, field->type, printed);
        const size_t width = strlen(c_declaration(printer, field->type, field->name));
        widest = field->purpose ? MAX(widest, width) : widest;
    }
    g_string_append_printf(out, "\n%s {\n", c_declaration(printer, type, ""));
    for (guint i = 0; i < type->fields->len; i++) {
        const struct ir_field *field = type->fields->pdata[i];
        const char *declaration = c_declaration(printer, field->type, field->name);
        g_string_append_printf(out, "    %s;", declaration);
        if (field->purpose)
            g_string_append_printf(out, "%*s /* %s */", (int)(widest - strlen(declaration)), "",
                                   field->purpose);
        g_string_append_c(out, '\n');
    }
    g_string_append(out, "};\n");
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void print_includes(const struct printer *printer, GString *out)
{
    g_ptr_array_sort(printer->headers, compare_names);
    for (guint i = 0; i < printer->headers->len; i++) {
        const char *header = printer->headers->pdata[i];
        if (g_str_equal(header, "xxhash.h"))
            g_string_append(out, "#ifndef XXH_INLINE_ALL\n"
                                 "#define XXH_INLINE_ALL /* so that there is nothing to link */\n"
                                 "#endif\n");
        g_string_append_printf(out, "#include <%s>\n", header);
    }
    g_string_append_c(out, '\n');
}

static struct c_text print_module(struct printer *printer, const GPtrArray *roots)
{
    g_autoptr(GHashTable) printed = g_hash_table_new(NULL, NULL);
    g_autoptr(GString) functions = g_string_new(NULL), globals = g_string_new(NULL);
    g_autoptr(GString) structs = g_string_new(NULL), support = g_string_new(NULL);
    g_autoptr(GString) preamble = g_string_new(NULL);
    for (guint i = 0; i < roots->len; i++)
        print_after_callees(printer, functions, roots->pdata[i], printed);
    for (guint i = 0; i < printer->globals->len; i++)
        print_global(printer, globals, printer->globals->pdata[i]);
    for (guint i = 0; i < printer->structs->len; i++)
        print_struct(printer, structs, printer->structs->pdata[i], printed);
    print_includes(printer, preamble);
    c_print_support(printer, preamble, support);

    const char *before = ir_format(printer->ir, "%s%s%s", structs->str, globals->str, support->str);
    return (struct c_text){
        .preamble = ir_format(printer->ir, "%s\n", g_strchomp(preamble->str)),
        .definitions = ir_format(printer->ir, "%s%s", before, functions->str),
        .before_functions = before,
        .functions = ir_format(printer->ir, "%s", functions->str),
        .processors = target_needed_by(printer->uses),
    };
}

static GPtrArray *roots_of(const ir_module *ir, const struct c_options *options)
{
    GPtrArray *roots = g_ptr_array_new();
    for (ir_function *const *root = options->roots; root && *root; root++)
        g_ptr_array_add(roots, *root);
    for (guint i = 0; !options->roots && i < ir->functions->len; i++) {
        ir_function *function = ir->functions->pdata[i];
        if (options->only_from ? g_str_equal(function->name, options->only_from)
                               : function->linkage == IR_EXPORTED)
            g_ptr_array_add(roots, function);
    }
    return roots;
}

struct c_text c_print(ir_module *ir, const struct c_options *options)
{
    g_autoptr(GPtrArray) roots = roots_of(ir, options), scope = g_ptr_array_new();
    g_autoptr(GPtrArray) structs = g_ptr_array_new(), globals = g_ptr_array_new();
    g_autoptr(GPtrArray) headers = g_ptr_array_new();
    g_autoptr(GHashTable) names = g_hash_table_new(NULL, NULL);
    struct printer printer = {
        .ir = ir,
        .options = options,
        .liveness = liveness_new(ir, roots),
        .structs = structs,
        .globals = globals,
        .headers = headers,
        .scope = scope,
        .names = names,
    };
    c_include(&printer, "stdbool.h stddef.h stdint.h");
    c_include(&printer, options->headers);
    c_reserve_names(&printer);
    const struct c_text text = print_module(&printer, roots);
    liveness_clear(&printer.liveness);
    return text;
}
