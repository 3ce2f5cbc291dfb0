/* Indents code and comments, and breaks what is too long. */
#include "jit/ir/c/printer.h"

enum { WIDTH = 100, INDENT = 4 };

/* Lower is better. A line ends with a comma or an operator, or not at all. */
static int cost_of_break(const char *space, int nesting)
{
    static const char *const endings[] = {";", ",", "||", "&&", " |", " ^", " +", " -", " &", " ="};
    for (int i = 0; i < (int)G_N_ELEMENTS(endings); i++)
        if (g_str_has_prefix(space - strlen(endings[i]), endings[i]))
            return endings[i][1] == '=' ? 100 : nesting * (int)G_N_ELEMENTS(endings) + i;
    return INT_MAX;
}

/* The length of the first line, which is the whole text if it fits or cannot be broken. */
static int first_line_of(const char *text, int room)
{
    const int whole = (int)strlen(text);
    int best = whole, best_cost = INT_MAX - 1, nesting = 0;
    for (int i = 0; whole > room && i <= room; i++) {
        nesting += (text[i] == '(' || text[i] == '[') - (text[i] == ')' || text[i] == ']');
        if (i >= 2 && text[i] == ' ' && cost_of_break(&text[i], nesting) <= best_cost) {
            best = i;
            best_cost = cost_of_break(&text[i], nesting);
        }
    }
    return best;
}

void c_line(GString *out, uint32_t depth, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    int indent = (int)depth * INDENT;
    for (const char *rest = text; *rest; indent = (int)(depth + 2) * INDENT) {
        const int length = first_line_of(rest, WIDTH - indent);
        g_string_append_printf(out, "%*s%.*s\n", indent, "", length, rest);
        rest += length + (rest[length] == ' ');
    }
}

static void print_paragraph(GString *out, int indent, const char *text)
{
    const size_t room = (size_t)(WIDTH - indent) - strlen(" * ");
    do {
        size_t length = strlen(text);
        if (length > room && *text != ' ') {
            const char *space = memrchr(text, ' ', room + 1);
            length = space ? (size_t)(space - text) : length;
        }
        g_string_append_printf(out, "%*s *%s%.*s\n", indent, "", length ? " " : "", (int)length,
                               text);
        text += length + (text[length] == ' ');
    } while (*text);
}

void c_comment(GString *out, uint32_t depth, const char *text)
{
    const int indent = (int)depth * INDENT;
    g_autoptr(GString) safe = g_string_new(text); /* it may hold the name of a user's file */
    g_string_replace(safe, "*/", "* /", 0);
    g_string_replace(safe, "/*", "/ *", 0);
    if (!strchr(text, '\n') && (size_t)indent + safe->len + strlen("/*  */") <= WIDTH) {
        g_string_append_printf(out, "%*s/* %s */\n", indent, "", safe->str);
        return;
    }
    g_auto(GStrv) paragraphs = g_strsplit(safe->str, "\n", -1);
    g_string_append_printf(out, "%*s/*\n", indent, "");
    for (char **paragraph = paragraphs; *paragraph; paragraph++)
        print_paragraph(out, indent, *paragraph);
    g_string_append_printf(out, "%*s */\n", indent, "");
}
