/* A key file as rows of cells, whichever way it is laid out. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { SAMPLE_ROWS = 32 }; /* that decide the layout */

struct file_text {
    const char *name, *start, *end;
    bool has_text_keys;
};

struct rows {
    struct file_text file;
    bool (*read)(struct rows *rows);
    const char *at;
    uint64_t lines_read;
    GString *line;

    uint64_t line_number; /* where the row starts */
    GPtrArray *cells;     /* char *, which is NULL where there is nothing at all */
    GPtrArray *titles;    /* empty, unless the layout sets them apart */
    GError *error;

    /* Each layout has one of these. */
    struct {
        char separator;
        uint32_t width;           /* of most rows, or 0 while that is not known */
        const char *line_end;     /* of the last line read */
        uint64_t stray_quotes;    /* cells so far that start or end with a quote as text */
        uint64_t last_plain_line; /* of those that two stray quotes were found to enclose */
    } delimited;
    struct {
        char *rule;      /* the line under the titles */
        const char *bar; /* between the cells; NULL if they are aligned with the rule */
        bool has_border, has_ended;
        uint64_t rows;
        GRegex *footer;
    } table;
    struct {
        bool is_array, is_wrapped, has_ended;
        bool starts_with_array; /* as its first element, which may hold titles */
        bool has_columns;       /* that --column chose */
        uint32_t own_titles;    /* the first object's; those that only --column names follow */
        uint64_t values;
    } json;
};

/* Each whole line is a cell. */
struct rows *rows_of_lines(struct file_text file);
struct rows *rows_delimited(struct file_text file, char separator, uint32_t width);
/* NULL unless it is a table as the shell of a database prints it. */
struct rows *rows_of_printed_table(struct file_text file);
/*
 * NULL unless it is JSON, however faulty. `names` are those of --column, or none; the name of an
 * array that holds the rows is taken off them.
 */
struct rows *rows_of_json(struct file_text file, char **names);
/* The cell of a JSON array or object. It is not UTF-8, so no string can be mistaken for it. */
#define NESTED_CELL "\xFF"
void rows_free(struct rows *rows);
typedef struct rows Rows;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rows, rows_free)

/* Passes over rows without a cell. False at the end, and once `error` is set. */
bool rows_next(struct rows *rows);
/* NULL past the row's end. */
const char *rows_cell(const struct rows *rows, uint32_t column);
uint32_t rows_filled_cells(const struct rows *rows);

/* For the layouts. Both are false like rows_next; a failure names the file and the row's line. */
bool rows_read_line(struct rows *rows);
bool rows_fail(struct rows *rows, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* What the first rows say of a separator. */
struct columns {
    char separator;   /* 0 if they have one column */
    char rival;       /* another that serves as well, or 0 */
    uint32_t count;   /* in most of them */
    uint64_t numeric; /* bit i is set if column i mostly holds numbers */
    uint32_t rows, agreeing_rows, split_rows;
    uint32_t first_width;  /* of the first row that is no caption */
    uint64_t stray_quotes; /* of which the wrong separator leaves more */
    uint64_t title_line;   /* of a first row with words above the numbers, or 0 */
};

static inline bool columns_has_numbers(const struct columns *columns, uint32_t column)
{
    return column < 64 && columns->numeric >> column & 1;
}

/* Whether the row has words where the others have numbers, as their titles do. */
bool columns_has_titles_in(const struct columns *columns, const struct rows *rows);
struct columns columns_at(struct file_text file, char separator);
struct columns columns_detect(struct file_text file);
