/* Columns with a separator between them, and how to tell which it is. */
#include "workloads/keys/file.h"
#include "workloads/keys/file/rows.h"

static void take_cell(void *bytes, size_t length, void *context)
{
    struct rows *rows = context;
    if (bytes || rows->delimited.separator != ' ') /* a run of spaces is one separator */
        g_ptr_array_add(rows->cells, bytes ? g_strndup(bytes, length) : NULL);
}

static void end_row(int terminator G_GNUC_UNUSED, void *context)
{
    ((struct rows *)context)->delimited.has_ended_row = true;
}

static bool feed_line(struct rows *rows, unsigned char strictness)
{
    struct csv_parser *parser = &rows->delimited.parser;
    csv_set_opts(parser, CSV_REPALL_NL | CSV_EMPTY_IS_NULL | strictness);
    const GString *line = g_string_append_c(rows->line, '\n');
    return csv_parse(parser, line->str, line->len, take_cell, end_row, rows) == line->len;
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
static bool is_comment(const struct rows *rows)
{
    const char *line = rows->line->str;
    if (g_str_has_prefix(line, "```") && !strchr(line, rows->delimited.separator))
        return true;
    return rows->file.has_comments && line[0] == '#' &&
           (line[1] == ' ' || line[1] != rows->delimited.separator) &&
           !starts_with_spreadsheet_error(line, rows->delimited.separator);
}

/*
 * A stray quote within a line is just a character. One that carries a row into the next line must
 * be closed by the rules, or it would swallow rows unnoticed.
 */
static bool read_row(struct rows *rows)
{
    const char *start = rows->at;
    if (!rows_read_line(rows))
        return false;
    if (is_comment(rows))
        return true;
    if (g_str_has_prefix(rows->line->str, "\uFEFF")) /* files are joined end to end */
        g_string_erase(rows->line, 0, strlen("\uFEFF"));
    const uint64_t first_line = rows->line_number;
    rows->delimited.has_ended_row = false;
    bool is_sound = feed_line(rows, 0);
    while (is_sound && !rows->delimited.has_ended_row)
        is_sound = rows->at - start <= MAX_KEY_LINE_BYTES && rows_read_line(rows) &&
                   feed_line(rows, CSV_STRICT);
    rows->line_number = first_line;
    if (rows_filled_cells(rows) == 0)
        g_ptr_array_set_size(rows->cells, 0);
    return is_sound ||
           (!rows->error && rows_fail(rows, "a quote opens a cell and does not close it; put the "
                                            "cell in quotes, and double those within it"));
}

struct rows *rows_delimited(struct file_text file, char separator)
{
    struct rows *rows = rows_of_lines(file);
    rows->read = read_row;
    rows->delimited.separator = separator;
    csv_init(&rows->delimited.parser, 0);
    csv_set_delim(&rows->delimited.parser, (unsigned char)separator);
    return rows;
}

static bool is_number(const char *cell)
{
    return cell && *cell && cell[strspn(cell, "0123456789+-.,:/% ")] == '\0';
}

struct columns columns_at(struct file_text file, char separator)
{
    struct columns columns = {separator, .count = 1};
    uint32_t widths[SAMPLE_ROWS], numbers[64] = {0};
    g_autoptr(Rows) rows = rows_delimited(file, separator);
    while (columns.rows < SAMPLE_ROWS && rows_next(rows)) {
        const uint32_t width = widths[columns.rows++] = rows->cells->len;
        uint32_t agreeing = 0;
        for (uint32_t i = 0; i < columns.rows; i++)
            agreeing += widths[i] == width;
        if (agreeing >= columns.agreeing_rows) {
            columns.count = width;
            columns.agreeing_rows = agreeing;
        }
        for (uint32_t i = 0; i < G_N_ELEMENTS(numbers); i++)
            numbers[i] += is_number(rows_cell(rows, i));
    }
    for (uint32_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        columns.numeric |= (uint64_t)(numbers[i] > 0 && 2 * numbers[i] >= columns.agreeing_rows)
                           << i;
    return columns;
}

/* A tab is seldom part of a cell, and a space often is. The lines of a log may differ in length. */
struct columns columns_detect(struct file_text file)
{
    static const char HINT[] = "sep="; /* for Excel */
    if ((size_t)(file.end - file.start) > strlen(HINT) &&
        memcmp(file.start, HINT, strlen(HINT)) == 0 && g_ascii_ispunct(file.start[strlen(HINT)]))
        return columns_at(file, file.start[strlen(HINT)]);
    struct columns best = {.count = 1};
    for (const char *separator = "\t,;|"; *separator; separator++) {
        const struct columns columns = columns_at(file, *separator);
        if (columns.count < 2 || 2 * columns.agreeing_rows < columns.rows)
            continue;
        if (columns.agreeing_rows > best.agreeing_rows)
            best = columns;
        else if (columns.agreeing_rows == best.agreeing_rows && best.separator != '\t')
            best.rival = *separator;
    }
    const struct columns spaced = columns_at(file, ' ');
    return best.separator || spaced.count < 2 ? best : spaced;
}
