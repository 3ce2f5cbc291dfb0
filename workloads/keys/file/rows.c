/* Lines, and what every layout shares. */
#include "workloads/keys/file/rows.h"

#include <inttypes.h>

#include "workloads/error.h"
#include "workloads/keys/file.h"

bool rows_fail(struct rows *rows, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return workload_fail(&rows->error, "%s:%" PRIu64 ": %s", rows->file.name, rows->line_number,
                         cause);
}

/* A line ends with LF, CRLF or CR. */
bool rows_read_line(struct rows *rows)
{
    const char *start = rows->at, *end = rows->file.end, *at = start;
    if (at == end)
        return false;
    rows->line_number = ++rows->lines_read;
    while (at < end && *at && *at != '\n' && *at != '\r')
        at++;
    if (at - start > MAX_KEY_LINE_BYTES)
        return rows_fail(rows,
                         "the line is longer than the limit of %d bytes; put one key on each line",
                         MAX_KEY_LINE_BYTES);
    if (at < end && !*at)
        return rows_fail(rows, "the line holds a zero byte, so this is not a text file; save it as "
                               "UTF-8, with one key on each line");
    g_string_append_len(g_string_truncate(rows->line, 0), start, at - start);
    rows->at = at + (end - at >= 2 && at[0] == '\r' && at[1] == '\n' ? 2 : at < end);
    return true;
}

static bool read_whole_line(struct rows *rows)
{
    if (!rows_read_line(rows))
        return false;
    if (rows->line->len > 0)
        g_ptr_array_add(rows->cells, g_strdup(rows->line->str));
    return true;
}

struct rows *rows_of_lines(struct file_text file)
{
    struct rows *rows = g_new(struct rows, 1);
    *rows = (struct rows){.file = file,
                          .read = read_whole_line,
                          .at = file.start,
                          .line = g_string_new(NULL),
                          .cells = g_ptr_array_new_with_free_func(g_free),
                          .titles = g_ptr_array_new_with_free_func(g_free)};
    return rows;
}

void rows_free(struct rows *rows)
{
    g_free(rows->table.rule);
    g_clear_pointer(&rows->table.footer, g_regex_unref);
    g_clear_error(&rows->error);
    g_ptr_array_unref(rows->cells);
    g_ptr_array_unref(rows->titles);
    g_string_free(rows->line, true);
    g_free(rows);
}

bool rows_next(struct rows *rows)
{
    do {
        g_ptr_array_set_size(rows->cells, 0);
        if (rows->error || !rows->read(rows))
            return false;
    } while (rows->cells->len == 0);
    return true;
}

const char *rows_cell(const struct rows *rows, uint32_t column)
{
    return column < rows->cells->len ? rows->cells->pdata[column] : NULL;
}

uint32_t rows_filled_cells(const struct rows *rows)
{
    uint32_t filled = 0;
    for (guint i = 0; i < rows->cells->len; i++)
        filled += rows_cell(rows, i) && *rows_cell(rows, i);
    return filled;
}
