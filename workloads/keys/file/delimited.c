/*
 * Columns with a separator between them. A spreadsheet quotes cells as CSV does, but a script just
 * joins them, and its cells may start or end with a quote. So quotes are text unless they are
 * well-formed, and what they enclose is not itself a run of rows.
 */
#include "workloads/keys/file.h"
#include "workloads/keys/file/rows.h"

static bool is_line_break(char c)
{
    return c == '\n' || c == '\r';
}

static bool is_padding(const struct rows *rows, char c)
{
    return (c == ' ' || c == '\t') && c != rows->delimited.separator;
}

static const char *past_padding(const struct rows *rows, const char *at)
{
    while (at < rows->file.end && is_padding(rows, *at))
        at++;
    return at;
}

static bool ends_cell(const struct rows *rows, const char *at)
{
    at = past_padding(rows, at);
    return at == rows->file.end || *at == rows->delimited.separator || is_line_break(*at);
}

/* A line as it would be cut if quotes were text. */
struct plain_line {
    const char *end;
    uint32_t width;
    bool has_lone_quote; /* as a whole cell */
    bool is_prose;       /* it is indented, or its commas are followed by a space or a line break */
};

static struct plain_line plain_line_at(const struct rows *rows, const char *start)
{
    const char separator = rows->delimited.separator, *end = rows->file.end, *at = start;
    struct plain_line line = {.width = 1, .is_prose = start < end && *start == separator};
    for (; at < end && !is_line_break(*at); at++) {
        line.width += *at == separator;
        line.has_lone_quote |=
            *at == '"' && (at == start || at[-1] == separator) && ends_cell(rows, at + 1);
        line.is_prose |=
            *at == separator && separator != '\t' && at + 1 < end && g_ascii_isspace(at[1]);
    }
    line.end = at;
    return line;
}

/* Whether the lines of the row just read are whole rows themselves, if their quotes are text. */
static bool has_swallowed_cells(const struct rows *rows, struct plain_line first)
{
    const uint32_t width = rows->delimited.width ? rows->delimited.width : first.width;
    if (rows->delimited.line_end == first.end)
        return rows->cells->len < first.width && first.width == rows->delimited.width &&
               (rows->delimited.separator == '\t' || first.has_lone_quote);
    if (width < 2 || first.width != width || first.is_prose)
        return false;
    uint64_t fitting = 1, others = 0;
    bool fits = false;
    for (struct plain_line line = first; line.end < rows->delimited.line_end;) {
        const char *start = line.end + 1;
        line = plain_line_at(rows, start);
        fits = line.width == width && !line.is_prose;
        fitting += fits;
        others += !fits && line.end > start;
    }
    return fits && fitting > 2 * others;
}

/* The quote before `end` that closes a cell within which quotes come in pairs, or NULL. */
static const char *closing_quote(const struct rows *rows, const char *open, const char *end)
{
    for (const char *at = open + 1; (at = memchr(at, '"', (size_t)(end - at))); at += 2)
        if (at + 1 == end || at[1] != '"')
            return ends_cell(rows, at + 1) ? at : NULL;
    return NULL;
}

/* The same within a line, for a writer that does not double quotes, as a web server does not. */
static const char *loosely_closing_quote(const struct rows *rows, const char *open)
{
    for (const char *at = open + 1; at < rows->delimited.line_end; at++) {
        if (*at == '"' && ends_cell(rows, at + 1))
            return at;
        if (*at == '"' && at[-1] == rows->delimited.separator)
            break;
    }
    return NULL;
}

static bool read_line(struct rows *rows)
{
    const char *start = rows->at;
    if (!rows_read_line(rows))
        return false;
    rows->delimited.line_end = start + rows->line->len;
    return true;
}

static char *unquoted(const char *open, const char *close)
{
    GString *cell = g_string_sized_new((size_t)(close - open));
    for (const char *at = open + 1; at < close; at++) {
        at += *at == '"' || (at[0] == '\r' && at[1] == '\n');
        g_string_append_c(cell, *at == '\r' ? '\n' : *at);
    }
    return g_string_free(cell, false);
}

/* Both return the separator after the cell, or the end of the row. */
static const char *take_quoted_cell(struct rows *rows, const char *open, const char *close)
{
    while (rows->delimited.line_end < close && read_line(rows)) {
    }
    g_ptr_array_add(rows->cells, unquoted(open, close));
    return past_padding(rows, close + 1);
}

static const char *next_separator(const struct rows *rows, const char *at)
{
    const char *end = rows->delimited.line_end;
    const char *next = memchr(at, rows->delimited.separator, (size_t)(end - at));
    return next ? next : end;
}

/* A separator before `from` is part of the cell. */
static const char *take_plain_cell(struct rows *rows, const char *start, const char *from)
{
    const char *next = next_separator(rows, from);
    const char *end = next;
    while (end > start && is_padding(rows, end[-1]))
        end--;
    rows->delimited.stray_quotes += end > start && (*start == '"' || end[-1] == '"');
    if (end > start)
        g_ptr_array_add(rows->cells, g_strndup(start, (size_t)(end - start)));
    else if (rows->delimited.separator != ' ') /* a run of spaces is one separator */
        g_ptr_array_add(rows->cells, NULL);
    return next;
}

/* How far a quoted cell may reach. */
enum reach {
    REACH_SEPARATOR,
    REACH_CLOSING_QUOTE,
    REACH_LOOSE_QUOTE, /* as well as a closing one */
};

static const char *take_cell(struct rows *rows, const char *at, enum reach reach)
{
    at = past_padding(rows, at);
    if (at == rows->delimited.line_end || *at != '"')
        return take_plain_cell(rows, at, at);
    const char *close = closing_quote(
        rows, at, reach == REACH_SEPARATOR ? next_separator(rows, at) : rows->file.end);
    if (close)
        return take_quoted_cell(rows, at, close);
    close = reach == REACH_LOOSE_QUOTE ? loosely_closing_quote(rows, at) : NULL;
    return take_plain_cell(rows, at, close ? close : at);
}

static void take_cells(struct rows *rows, const char *start, enum reach reach)
{
    const char *at = take_cell(rows, start, reach);
    while (at < rows->delimited.line_end && at - start <= MAX_KEY_LINE_BYTES && !rows->error)
        at = take_cell(rows, at + 1, reach);
}

static void take_row(struct rows *rows, const char *start)
{
    if (rows->lines_read <= rows->delimited.last_plain_line ||
        !memchr(start, '"', (size_t)(rows->delimited.line_end - start))) {
        take_cells(rows, start, REACH_SEPARATOR);
        return;
    }
    const struct rows before = *rows;
    const struct plain_line line = plain_line_at(rows, start);
    const bool may_be_loose =
        rows->delimited.separator != '\t' && line.width != rows->delimited.width;
    take_cells(rows, start, may_be_loose ? REACH_LOOSE_QUOTE : REACH_CLOSING_QUOTE);
    if (rows->error || !has_swallowed_cells(rows, line))
        return;
    const uint64_t last_line = rows->lines_read;
    *rows = before;
    rows->delimited.last_plain_line = last_line;
    g_ptr_array_set_size(rows->cells, 0);
    take_cells(rows, start, REACH_SEPARATOR);
}

/* Such as #N/A, #DIV/0! or #NAME?, as the first of several cells. */
static bool starts_with_spreadsheet_error(const char *line, char separator)
{
    const char *end = line + 1 + strspn(line + 1, G_CSET_A_2_Z "/0");
    const bool is_marked = end > line + 1 && (*end == '!' || *end == '?');
    return separator &&
           (is_marked ? end[1] == separator : g_str_has_prefix(line, "#N/A") && *end == separator);
}

/* A column may have the title #. A paste may bring its Markdown fence. */
static bool is_comment(const struct rows *rows, const char *start)
{
    const char *line = rows->line->str;
    if (g_str_has_prefix(line, "```") && !strchr(line, rows->delimited.separator))
        return true;
    const char separator = rows->delimited.separator;
    if (line[0] != '#')
        return false;
    if (!rows->file.has_text_keys)
        return (line[1] == ' ' || line[1] != separator) &&
               !starts_with_spreadsheet_error(line, separator);
    /* A text may start with #, but then its row has all the columns. */
    return separator != ' ' && (!line[1] || line[1] == ' ' || line[1] == '#') &&
           plain_line_at(rows, start).width < (rows->delimited.width ? rows->delimited.width : 2);
}

static bool read_row(struct rows *rows)
{
    const char *start = rows->at;
    if (!read_line(rows))
        return false;
    if (is_comment(rows, start))
        return true;
    if (g_str_has_prefix(rows->line->str, "\uFEFF")) /* files are joined end to end */
        start += strlen("\uFEFF");
    const uint64_t first_line = rows->line_number;
    take_row(rows, start);
    rows->line_number = first_line;
    if (rows_filled_cells(rows) == 0)
        g_ptr_array_set_size(rows->cells, 0);
    return !rows->error && (rows->delimited.line_end - start <= MAX_KEY_LINE_BYTES ||
                            rows_fail(rows,
                                      "with its quoted lines, the row is longer than the limit of "
                                      "%d bytes; save just the keys",
                                      MAX_KEY_LINE_BYTES));
}

struct rows *rows_delimited(struct file_text file, char separator, uint32_t width)
{
    struct rows *rows = rows_of_lines(file);
    rows->read = read_row;
    rows->delimited.separator = separator;
    rows->delimited.width = width;
    return rows;
}
