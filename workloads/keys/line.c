#include "workloads/keys/line.h"

#include <float.h>

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"

/* A byte-order mark counts as a space on any line, since files are joined end to end. */
static const char *const SPACES[] = {" ", "\t", "\u00A0", "\uFEFF", NULL};
static const char *const QUOTES[][2] = {
    {"\"", "\""}, {"'", "'"}, {"\u201C", "\u201D"}, {"\u2018", "\u2019"}, {"=\"", "\""}};

static bool has_at(const GString *line, size_t offset, const char *part)
{
    return line->str[offset] == part[0] && strncmp(line->str + offset, part, strlen(part)) == 0;
}

static bool ends_with(const GString *line, const char *part)
{
    return line->len >= strlen(part) && has_at(line, line->len - strlen(part), part);
}

/* The bytes of the space that starts at `offset`, or 0. */
static size_t space_at(const GString *line, size_t offset)
{
    for (const char *const *space = SPACES; *space; space++)
        if (has_at(line, offset, *space))
            return strlen(*space);
    return 0;
}

static void trim(GString *line)
{
    size_t start = 0;
    while (space_at(line, start))
        start += space_at(line, start);
    size_t end = start;
    for (size_t at = start; at < line->len;) {
        const size_t space = space_at(line, at);
        at += MAX(space, 1);
        end = space ? end : at;
    }
    g_string_erase(g_string_truncate(line, end), 0, (gssize)start);
}

static bool unquote(GString *line, const char *open, const char *close)
{
    if (line->len < strlen(open) + strlen(close) || !has_at(line, 0, open) ||
        !ends_with(line, close))
        return false;
    g_string_truncate(line, line->len - strlen(close));
    g_string_erase(line, 0, (gssize)strlen(open));
    return true;
}

/* As in CSV, quotes inside a quoted field come in pairs. `"a" or "b"` is not one. */
static bool is_quoted_field(const GString *line)
{
    size_t at = 1;
    for (; at + 1 < line->len; at++)
        if (line->str[at] == '"' && line->str[++at] != '"')
            return false;
    return at + 1 == line->len;
}

bool key_line_bare_text(GString *line)
{
    trim(line);
    if (line->len == 0)
        return false;
    if (is_quoted_field(line) && unquote(line, "\"", "\""))
        g_string_replace(line, "\"\"", "\"", 0);
    return true;
}

void key_line_bare_integer(GString *line)
{
    if (strspn(line->str, DIGITS) == line->len)
        return;
    trim(line);
    while (line->len > 0 && strchr(",; \t", line->str[line->len - 1]))
        g_string_truncate(line, line->len - 1);
    for (size_t i = 0; i < G_N_ELEMENTS(QUOTES); i++)
        if (unquote(line, QUOTES[i][0], QUOTES[i][1]))
            trim(line);
    if (has_at(line, 0, "\u2212")) /* a typeset minus sign */
        g_string_replace(line, "\u2212", "-", 1);
    if (ends_with(line, ".0") && line->len - strlen(".0") <= DBL_DIG) /* so no digit was rounded */
        g_string_truncate(line, line->len - strlen(".0"));
}

static bool consists_of(const char *text, const char *characters)
{
    return text[strspn(text, characters)] == '\0';
}

bool key_line_is_title(const char *line)
{
    const gunichar first = g_utf8_get_char_validated(line, -1);
    return (first == '_' || g_unichar_isalpha(first)) && !consists_of(line, HEX_DIGITS);
}

static const char *why_no_integer(const char *digits)
{
    if (g_regex_match_simple("^\\d+([.,]\\d+)?[eE][+-]\\d+$", digits, G_REGEX_RAW, 0))
        return "has been rounded, as a spreadsheet does to long numbers; export the column as text";
    if (*digits && consists_of(digits, HEX_DIGITS))
        return "looks hexadecimal; write 0x before each key, or add --key-type=text";
    if (g_ascii_isdigit(*digits) && strpbrk(digits, ".,;'_ \t"))
        return "could be several columns, a fraction or grouped digits; put one whole number on "
               "each line, without separators";
    return "is not a decimal or 0x hexadecimal integer; for strings, add --key-type=text";
}

const char *key_line_parse_integer(const char *line, uint64_t *key)
{
    const bool is_negative = *line == '-';
    const char *number = line + (is_negative || *line == '+');
    const bool is_hex = g_ascii_strncasecmp(number, "0x", 2) == 0;
    const char *digits = is_hex ? number + 2 : number;
    if (!*digits || !consists_of(digits, is_hex ? HEX_DIGITS : DIGITS))
        return why_no_integer(number);
    const uint64_t most = is_negative ? (uint64_t)INT64_MAX + 1 : UINT64_MAX;
    if (!g_ascii_string_to_unsigned(digits, is_hex ? 16 : 10, 0, most, key, NULL))
        return "does not fit in 64 bits; for longer keys, add --key-type=text";
    if (is_negative)
        *key = -*key;
    return NULL;
}
