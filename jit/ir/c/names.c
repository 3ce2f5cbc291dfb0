/* Names and declarations. */
#include "jit/ir/c/printer.h"

/* Of C and C++, with the names that compilers and the standard headers define as macros. */
static const char KEYWORDS[] =
    " NULL alignas alignof and and_eq asm auto bitand bitor bool break case catch char class compl"
    " concept const const_cast consteval constexpr constinit continue decltype default delete do"
    " double dynamic_cast else enum errno explicit export extern false float for friend goto if"
    " inline int linux long mutable namespace new noexcept not not_eq nullptr operator or or_eq"
    " private protected public register reinterpret_cast requires restrict return short signed"
    " sizeof static static_assert static_cast std struct switch template this thread_local throw"
    " true try typedef typeid typename typeof union unix unsigned using virtual void volatile"
    " wchar_t while xor xor_eq char8_t char16_t char32_t co_await co_return co_yield"
    " contract_assert nullptr_t typeof_unqual ";

bool c_is_keyword(const char *name)
{
    g_autofree char *word = g_strconcat(" ", name, " ", NULL);
    return strstr(KEYWORDS, word) != NULL;
}

void c_note(GPtrArray *list, const void *item)
{
    if (!g_ptr_array_find(list, item, NULL))
        g_ptr_array_add(list, (void *)item);
}

void c_include(struct printer *printer, const char *headers)
{
    g_auto(GStrv) names = g_strsplit(headers ? headers : "", " ", -1);
    for (char **name = names; *name; name++)
        c_note(printer->headers, g_intern_string(*name));
}

const char *c_prefixed(const struct printer *printer, const char *name)
{
    const char *prefix = printer->options->prefix;
    return prefix ? ir_format(printer->ir, "%s_%s", prefix, name) : name;
}

const char *c_function_name(const struct printer *printer, const ir_function *function)
{
    if (function->linkage != IR_IMPORTED)
        return c_prefixed(printer, function->name);
    const bool is_hidden = function->header && !*function->header;
    return is_hidden ? c_prefixed(printer, ir_format(printer->ir, "libc_%s", function->name))
                     : function->name;
}

void c_reserve_names(struct printer *printer)
{
    const ir_module *ir = printer->ir;
    for (guint i = 0; i < ir->functions->len; i++)
        c_note(printer->scope, c_function_name(printer, ir->functions->pdata[i]));
    for (guint i = 0; i < ir->globals->len; i++)
        c_note(printer->scope, c_prefixed(printer, ((ir_val *)ir->globals->pdata[i])->name));
    for (uint32_t support = 0; support < SUPPORT_COUNT; support++)
        c_note(printer->scope, c_support_name(printer, support));
}

static bool is_taken(const struct printer *printer, const char *name)
{
    return c_is_keyword(name) ||
           g_ptr_array_find_with_equal_func(printer->scope, name, g_str_equal, NULL);
}

const char *c_declare_local(struct printer *printer, const ir_val *local)
{
    const char *name = local->name;
    for (uint32_t number = 2; is_taken(printer, name); number++)
        name = ir_format(printer->ir, "%s_%u", local->name, number);
    g_ptr_array_add(printer->scope, (void *)name);
    g_hash_table_insert(printer->names, (void *)local, (void *)name);
    return c_declaration(printer, local->type, name);
}

const char *c_declaration(struct printer *printer, const ir_type *type, const char *name)
{
    ir_module *ir = printer->ir;
    const char *space = *name ? " " : "";
    switch (type->kind) {
    case IR_TYPE_POINTER:
        return c_declaration(printer, type->target,
                             type->target->kind == IR_TYPE_ARRAY ? ir_format(ir, "(*%s)", name)
                                                                 : ir_format(ir, "*%s", name));
    case IR_TYPE_ARRAY:
        return c_declaration(printer, type->target, ir_format(ir, "%s[%u]", name, type->length));
    case IR_TYPE_STRUCT:
        c_note(printer->structs, type);
        return ir_format(ir, "struct %s%s%s", c_prefixed(printer, type->name), space, name);
    case IR_TYPE_LANES:
        return ir_format(ir, "%s%s%s", c_use(printer, SUPPORT_LANES), space, name);
    default:
        return ir_format(ir, "%s%s%s", type->name, space, name);
    }
}
