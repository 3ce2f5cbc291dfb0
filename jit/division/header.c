/* The functions of division.c as C, behind macros that take operands of any type. */
#include "jit/division/division.h"
#include "jit/ir/c/c.h"
#include "jit/support/embed.h"
#include "jit/support/template.h"

EMBED(division_template, "jit/division/header.inc");

char *division_header(void)
{
    g_autoptr(ir_module) ir = ir_module_new();
    const struct division_memory memory = {
        ir_import(ir, IR_NO_DECLARATION, IR_U64, "LAB_RECALL", IR_U64, NULL),
        ir_import(ir, IR_NO_DECLARATION, IR_VOID, "LAB_REMEMBER", IR_U64, IR_U64, NULL)};
    g_autoptr(GPtrArray) roots = g_ptr_array_new();
    for (const ir_type *const *type = (const ir_type *[]){IR_U32, IR_I32, IR_U64, IR_I64, NULL};
         *type; type++) {
        g_ptr_array_add(roots, division_define(ir, IR_REM, *type, memory));
        g_ptr_array_add(roots, division_define(ir, IR_DIV, *type, memory));
    }
    g_ptr_array_add(roots, NULL);
    const struct c_text text =
        c_print(ir, &(struct c_options){"lab_reciprocal", (ir_function **)roots->pdata});

    g_autoptr(GHashTable) values = template_values_new();
    template_set(values, "$", "lab_reciprocal_");
    template_set(values, "@SLOTS@", "%d", DIVISION_SLOTS);
    template_set(values, "@FUNCTIONS@", "%s", text.definitions);
    GString *header = g_string_new(NULL);
    template_expand(header, division_template, values);
    return g_string_free(header, false);
}
