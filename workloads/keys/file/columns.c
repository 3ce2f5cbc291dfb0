/* What the first rows of a file say of its separator, its columns and their titles. */
#include "workloads/keys/file/cell.h"
#include "workloads/keys/file/rows.h"

static bool stands_for_no_value(const char *cell)
{
    static const char *const WORDS[] = {"",     "-",    "?",   "na",  "n/a", "#n/a",
                                        "null", "none", "nil", "nan", "\\n", NULL};
    g_autofree char *word = g_ascii_strdown(cell ? cell : "", -1);
    return g_strv_contains(WORDS, word);
}

bool columns_has_titles_in(const struct columns *columns, const struct rows *rows)
{
    bool has_words = false;
    for (uint32_t i = 0; i < rows->cells->len; i++) {
        const char *cell = rows_cell(rows, i);
        if (!columns_has_numbers(columns, i) || stands_for_no_value(cell))
            continue;
        if (strpbrk(cell, DIGITS) && !cell_is_title(cell))
            return false;
        has_words = true;
    }
    return has_words;
}

/* Captions, which fill one cell, may stand above the titles. */
static void find_titles(struct file_text file, struct columns *columns)
{
    g_autoptr(Rows) rows = rows_delimited(file, columns->separator, columns->count);
    for (uint32_t i = 0; i < SAMPLE_ROWS && !columns->first_width && rows_next(rows); i++) {
        if (rows->cells->len < columns->count ||
            (rows_filled_cells(rows) == 1 && rows_cell(rows, 0)))
            continue;
        columns->first_width = rows->cells->len;
        columns->title_line = columns_has_titles_in(columns, rows) ? rows->line_number : 0;
    }
}

struct columns columns_at(struct file_text file, char separator)
{
    struct columns columns = {separator, .count = 1};
    uint32_t widths[SAMPLE_ROWS], numbers[64] = {0};
    g_autoptr(Rows) rows = rows_delimited(file, separator, 0);
    while (columns.rows < SAMPLE_ROWS && rows_next(rows)) {
        const uint32_t width = widths[columns.rows++] = rows->cells->len;
        columns.split_rows += width > 1;
        uint32_t agreeing = 0;
        for (uint32_t i = 0; i < columns.rows; i++)
            agreeing += widths[i] == width;
        if (agreeing >= columns.agreeing_rows) {
            columns.count = width;
            columns.agreeing_rows = agreeing;
        }
        for (uint32_t i = 0; i < G_N_ELEMENTS(numbers); i++)
            numbers[i] += cell_is_numeric(rows_cell(rows, i));
    }
    for (uint32_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        columns.numeric |= (uint64_t)(numbers[i] > 0 && 2 * numbers[i] >= columns.agreeing_rows)
                           << i;
    columns.stray_quotes = rows->delimited.stray_quotes;
    find_titles(file, &columns);
    return columns;
}

/* A tab is seldom part of a cell, and a space often is. The lines of a log may differ in length. */
struct columns columns_detect(struct file_text file)
{
    static const char HINT[] = "sep="; /* for Excel */
    if ((size_t)(file.end - file.start) > strlen(HINT) &&
        memcmp(file.start, HINT, strlen(HINT)) == 0 && g_ascii_ispunct(file.start[strlen(HINT)]))
        return columns_at(file, file.start[strlen(HINT)]);
    struct columns best = {.count = 1}, ragged = best;
    for (const char *separator = "\t,;|"; *separator; separator++) {
        const struct columns columns = columns_at(file, *separator);
        if (!ragged.separator && columns.rows > 0 && columns.split_rows == columns.rows)
            ragged = columns; /* rows may leave out their last cells */
        if (columns.count < 2 || 2 * columns.agreeing_rows < columns.rows)
            continue;
        const bool is_tied = columns.agreeing_rows == best.agreeing_rows;
        if (columns.agreeing_rows > best.agreeing_rows ||
            (is_tied && columns.stray_quotes == 0 && best.stray_quotes > 0))
            best = columns;
        else if (is_tied && (columns.stray_quotes == 0 || best.stray_quotes > 0) &&
                 best.separator != '\t')
            best.rival = *separator;
    }
    const struct columns spaced = columns_at(file, ' ');
    if (best.separator)
        return best;
    return spaced.count < 2 ? ragged : spaced;
}
