/* Printed code as a header that can share a source file with others. */
#include "jit/ir/c/c.h"

#include <inttypes.h>
#include <xxhash.h>

#include "jit/support/embed.h"
#include "jit/support/template.h"

EMBED(header_guard, "jit/ir/c/guard.inc");

static char *undefine_macros(const char *preamble)
{
    GString *directives = g_string_new(NULL);
    g_auto(GStrv) lines = g_strsplit(preamble, "\n", -1);
    for (char **line = lines; *line; line++) {
        if (!g_str_has_prefix(*line, "#define LAB_"))
            continue;
        const char *name = *line + strlen("#define ");
        g_string_append_printf(directives, "#undef %.*s\n", (int)strcspn(name, " ("), name);
    }
    return g_string_free(directives, false);
}

void c_guard(GString *out, const char *prefix, const GString *body, struct c_text code)
{
    g_autofree char *undefine = undefine_macros(code.preamble);
    g_autoptr(GHashTable) values = template_values_new();
    template_set(values, "$", "%s", prefix);
    template_set(values, "@FINGERPRINT@", "0x%016" PRIX64 "U", XXH3_64bits(body->str, body->len));
    template_set(values, "@UNDEFINE_MACROS@", "%s", undefine);
    template_set(values, "@BODY@", "%s", body->str);
    template_expand(out, header_guard, values);
}
