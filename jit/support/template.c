#include "jit/support/template.h"

#include <stdint.h>
#include <string.h>

GHashTable *template_values_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
}

void template_set(GHashTable *values, const char *name, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_hash_table_insert(values, (void *)name, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void template_set_condition(GHashTable *values, const char *name, bool holds)
{
    template_set(values, name, "%s", holds ? name : "");
}

static const char *value_of(GHashTable *values, const char *name)
{
    const char *value = g_hash_table_lookup(values, name);
    g_assert(value);
    return value;
}

static bool any_holds(GHashTable *values, const char *conditions)
{
    g_auto(GStrv) names = g_strsplit(conditions, " ", -1);
    bool holds = false;
    for (char **name = names; *name; name++)
        holds |= *value_of(values, *name) != '\0';
    return holds;
}

static void append_filled(GString *out, const char *line, GHashTable *values)
{
    for (const char *gap; (gap = strpbrk(line, "$@"));) {
        const char *last = *gap == '$' ? gap : strchr(gap + 1, '@');
        g_assert(last);
        g_autofree char *name = g_strndup(gap, (size_t)(last + 1 - gap));
        g_string_append_len(out, line, gap - line);
        g_string_append(out, value_of(values, name));
        line = last + 1;
    }
    g_string_append_printf(out, "%s\n", line);
}

void template_expand(GString *out, const char *text, GHashTable *values)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    uint32_t failed = 0; /* a bit for each open @if, the innermost lowest */
    for (char **line = lines; line[0] && line[1]; line++) { /* nothing follows the last newline */
        if (g_str_has_prefix(*line, "@if "))
            failed = failed << 1 | !any_holds(values, *line + strlen("@if "));
        else if (g_str_equal(*line, "@else"))
            failed ^= 1;
        else if (g_str_equal(*line, "@end"))
            failed >>= 1;
        else if (!failed && !g_str_has_prefix(*line, "@ "))
            append_filled(out, *line, values);
    }
}
