/*
 * The tables that psql, mysql, sqlite3 and their kind print: titles, a rule, the rows and perhaps a
 * count of them. The cells stand between bars, or else in line with the rule's dashes.
 */
#include "workloads/keys/file/cell.h"
#include "workloads/keys/file/rows.h"

#define RULE_CHARACTERS "-+|:─│┌┬┐├┼┤└┴┘╭╮╰╯"
#define FOOTER \
    "^(\\((\\d+) \\S+\\)\\s*$|(\\(|│ +)?\\d+ rows?( in set| selected| affected|\\)| .*│))"

enum { MAX_LINES_ABOVE = 6 }; /* a prompt, the query, a caption */

static bool is_rule(const char *line)
{
    return consists_of(line, RULE_CHARACTERS " ") && (strstr(line, "--") || strstr(line, "─"));
}

static bool is_continuation(char byte)
{
    return (byte & 0xC0) == 0x80;
}

/* A character on, in text that need not be valid UTF-8. */
static const char *next_character(const char *at)
{
    for (at += *at != '\0'; is_continuation(*at);)
        at++;
    return at;
}

static size_t width_of(const char *line)
{
    size_t width = 0;
    for (; *line; line = next_character(line))
        width++;
    return width;
}

static void add_cell(GPtrArray *cells, const char *start, const char *end)
{
    char *cell = g_strstrip(g_strndup(start, (size_t)(end - start)));
    if (!*cell)
        g_clear_pointer(&cell, g_free);
    g_ptr_array_add(cells, cell);
}

static void cut_by_rule(const char *rule, const char *line, GPtrArray *cells)
{
    const char *start = line;
    for (; *rule; rule++) {
        line = next_character(line);
        if (rule[0] == ' ' && rule[1] == '-') {
            add_cell(cells, start, line);
            start = line;
        }
    }
    add_cell(cells, start, strchr(start, '\0'));
}

/* In a single column, a bar is part of the cell. */
static void cut(const struct rows *rows, const char *line, GPtrArray *cells)
{
    const char *bar = rows->table.bar;
    if (!bar) {
        cut_by_rule(rows->table.rule, line, cells);
        return;
    }
    line += rows->table.has_border ? strlen(bar) : 0;
    const char *end = rows->table.has_border ? g_strrstr(line, bar) : NULL;
    end = end ? end : strchr(line, '\0');
    const bool is_single = cells != rows->titles && rows->titles->len == 1;
    for (const char *next; !is_single && (next = strstr(line, bar)) && next < end;
         line = next + strlen(bar))
        add_cell(cells, line, next);
    add_cell(cells, line, end);
}

/* The word for rows may be in any language, if the count is right. */
static bool is_footer(const struct rows *rows, const char *line)
{
    g_autoptr(GMatchInfo) match = NULL;
    if (*line == ' ' || !g_regex_match(rows->table.footer, line, 0, &match))
        return false;
    g_autofree char *count = g_match_info_fetch(match, 2);
    return !count || !*count || strstr(line, " row") ||
           g_ascii_strtoull(count, NULL, 10) == rows->table.rows;
}

static bool read_row(struct rows *rows)
{
    if (!rows_read_line(rows))
        return false;
    const char *line = g_strchomp(rows->line->str);
    const bool has_border = rows->table.has_border;
    if (g_str_equal(line, rows->table.rule) && (rows->table.has_ended || !has_border))
        return rows_fail(rows, "a second table starts here; save one table, with its titles once");
    if (!*line || (has_border && is_rule(line) && !strchr(line, ' ')))
        return true;
    rows->table.has_ended |=
        (has_border && !g_str_has_prefix(line, rows->table.bar)) || is_footer(rows, line);
    if (rows->table.has_ended)
        return true;
    rows->table.rows++;
    cut(rows, line, rows->cells);
    return rows->cells->len == rows->titles->len ||
           rows_fail(rows, "the row has %u cells, under %u titles; save the table as CSV",
                     rows->cells->len, rows->titles->len);
}

/* Without bars, a list of words with a dash among them could pass for a table. */
static bool rows_fit_the_rule(struct rows *rows)
{
    const struct rows start = *rows;
    bool fit = true;
    for (uint32_t i = 0; fit && i < SAMPLE_ROWS && rows_next(rows); i++)
        fit = width_of(rows->line->str) <= width_of(rows->table.rule);
    g_clear_error(&rows->error);
    *rows = start;
    return fit;
}

/* `titles` is the first line after a border on top, and otherwise the line above the rule. */
static bool start_table(struct rows *rows, const char *titles, bool is_first_line)
{
    const char *rule = rows->table.rule = g_strdup(rows->line->str);
    const char *bar = strstr(rule, "─") ? "│" : "|";
    rows->read = read_row;
    rows->table.bar = strstr(titles, bar) ? bar : NULL;
    rows->table.has_border = g_str_has_prefix(titles, bar);
    rows->table.footer = g_regex_new(FOOTER, G_REGEX_RAW, 0, NULL);
    cut(rows, titles, rows->titles);
    return rows->table.bar || ((is_first_line || *titles == ' ') &&
                               width_of(titles) <= width_of(rule) && rows_fit_the_rule(rows));
}

struct rows *rows_of_printed_table(struct file_text file)
{
    g_autoptr(Rows) rows = rows_of_lines(file);
    g_autofree char *titles = NULL;
    bool has_top = false;
    for (uint32_t lines = 0; lines <= MAX_LINES_ABOVE && rows_next(rows); lines++) {
        const char *line = g_strchomp(rows->line->str);
        const bool is_top = is_rule(line) && !has_top && !g_str_has_prefix(line, "-") &&
                            !g_str_has_prefix(line, "─") && !g_str_has_prefix(line, "|");
        if (is_rule(line) && !is_top)
            return titles && start_table(rows, titles, lines == 1) ? g_steal_pointer(&rows) : NULL;
        if (is_top || !has_top)
            g_clear_pointer(&titles, g_free);
        has_top |= is_top;
        if (!is_top && !titles)
            titles = g_strdup(line);
    }
    return NULL;
}
