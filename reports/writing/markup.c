#include "reports/writing/markup.h"

#include "reports/writing/terminal.h"

/* GitHub drops a step summary above 1 MiB. */
enum { MARKDOWN_LIMIT = 1000 * 1000 };

void markup(GString *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *escaped = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_autofree char *printable = terminal_safe(escaped);
    /* GLib writes a control character as a reference, which XML 1.0 forbids too. */
    const char *rest = printable;
    for (const char *at; (at = strstr(rest, "&#x")); rest = strchr(at, ';') + 1) {
        g_string_append_len(out, rest, at - rest);
        g_string_append_c(out, '?');
    }
    g_string_append(out, rest);
}

static bool would_be_markup(const char *text, const char *at)
{
    const char *after_digits = text + strspn(text, G_CSET_DIGITS);
    const bool starts_list = (at == text && strchr("-+=", *at)) ||
                             (at == after_digits && strchr(".)", *at) && !g_ascii_isdigit(at[1]));
    const bool makes_link_or_emoji =
        (*at == ':' && at[1] && at[1] != ' ') ||
        (at - text >= 3 && g_ascii_strncasecmp(at - 3, "www.", 4) == 0);
    return starts_list || makes_link_or_emoji || strchr("\\`*_[]<>|&~#$@", *at);
}

static void append_as_text(GString *out, const char *text)
{
    g_autofree char *line = g_strchug(g_strdelimit(terminal_safe(text), "\n", ' '));
    for (const char *at = line; *at; at++) {
        if (g_ascii_ispunct(*at) && would_be_markup(line, at))
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
    }
}

void markdown(GString *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    for (const char *at; (at = strstr(format, "%s")); format = at + strlen("%s")) {
        g_string_append_len(out, format, at - format);
        append_as_text(out, va_arg(arguments, const char *));
    }
    va_end(arguments);
    g_string_append(out, format);
}

void markdown_fit(GString *out, size_t start)
{
    if (out->len - start <= MARKDOWN_LIMIT)
        return;
    size_t end = start + MARKDOWN_LIMIT;
    while (end > start && out->str[end - 1] != '\n')
        end--;
    g_string_truncate(out, end);
    g_string_append(out,
                    "\n*The rest does not fit in a summary; the other formats have it all.*\n");
}
