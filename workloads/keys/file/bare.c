/* Takes off what surrounds a key. */
#include "workloads/keys/file/cell.h"

/* A byte-order mark counts as a space on any line, since files are joined end to end. */
static const char *const SPACES[] = {" ", "\t", "\u00A0", "\uFEFF", NULL};
static const char *const QUOTES[][2] = {
    {"\"", "\""}, {"'", "'"}, {"\u201C", "\u201D"}, {"\u2018", "\u2019"}, {"=\"", "\""}};

static bool has_at(const GString *cell, size_t offset, const char *part)
{
    return cell->str[offset] == part[0] && strncmp(cell->str + offset, part, strlen(part)) == 0;
}

static bool ends_with(const GString *cell, const char *part)
{
    return cell->len >= strlen(part) && has_at(cell, cell->len - strlen(part), part);
}

/* The bytes of the space that starts at `offset`, or 0. */
static size_t space_at(const GString *cell, size_t offset)
{
    for (const char *const *space = SPACES; *space; space++)
        if (has_at(cell, offset, *space))
            return strlen(*space);
    return 0;
}

static void trim(GString *cell)
{
    size_t start = 0;
    while (space_at(cell, start))
        start += space_at(cell, start);
    size_t end = start;
    for (size_t at = start; at < cell->len;) {
        const size_t space = space_at(cell, at);
        at += MAX(space, 1);
        end = space ? end : at;
    }
    g_string_erase(g_string_truncate(cell, end), 0, (gssize)start);
}

static bool unquote(GString *cell, const char *open, const char *close)
{
    if (cell->len < strlen(open) + strlen(close) || !has_at(cell, 0, open) ||
        !ends_with(cell, close))
        return false;
    g_string_truncate(cell, cell->len - strlen(close));
    g_string_erase(cell, 0, (gssize)strlen(open));
    return true;
}

/* As in CSV, quotes inside a quoted field come in pairs. `"a" or "b"` is not one. */
static bool is_quoted_field(const GString *cell)
{
    size_t at = 1;
    for (; at + 1 < cell->len; at++)
        if (cell->str[at] == '"' && cell->str[++at] != '"')
            return false;
    return at + 1 == cell->len;
}

bool cell_bare_text(GString *cell)
{
    trim(cell);
    if (cell->len == 0)
        return false;
    if (is_quoted_field(cell) && unquote(cell, "\"", "\""))
        g_string_replace(cell, "\"\"", "\"", 0);
    return true;
}

void cell_bare_number(GString *cell)
{
    if (strspn(cell->str, DIGITS) == cell->len)
        return;
    trim(cell);
    while (cell->len > 0 && strchr(",; \t", cell->str[cell->len - 1]))
        g_string_truncate(cell, cell->len - 1);
    for (size_t i = 0; i < G_N_ELEMENTS(QUOTES); i++)
        if (unquote(cell, QUOTES[i][0], QUOTES[i][1]))
            trim(cell);
    if (has_at(cell, 0, "\u2212")) /* a typeset minus sign */
        g_string_replace(cell, "\u2212", "-", 1);
}

bool cell_is_title(const char *cell)
{
    const gunichar first = g_utf8_get_char_validated(cell, -1);
    return (first == '_' || g_unichar_isalpha(first)) && !consists_of(cell, HEX_DIGITS "-:");
}

bool cell_is_numeric(const char *cell)
{
    return cell && *cell && consists_of(cell, DIGITS "+-.,:/% ");
}
