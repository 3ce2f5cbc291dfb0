#include "workloads/keys/file/layout.h"

#include "workloads/error.h"
#include "workloads/keys/file/cell.h"
#include "workloads/keys/file/other_formats.h"

enum { QUOTED_BYTES = 40, QUOTED_CELLS = 12 };

static const struct {
    const char *name;
    char character;
} SEPARATORS[] = {{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"\\t", '\t'},
                  {"bar", '|'},   {"space", ' '},     {"none", 0}};

static bool parse_separator(const char *name, char *separator)
{
    *separator = *name;
    for (size_t i = 0; i < G_N_ELEMENTS(SEPARATORS); i++) {
        if (g_str_equal(name, SEPARATORS[i].name)) {
            *separator = SEPARATORS[i].character;
            return true;
        }
    }
    return strlen(name) == 1 && *name != '"' && (g_ascii_ispunct(*name) || strchr(" \t", *name));
}

static const char *separator_name(char separator)
{
    size_t i = 0;
    while (SEPARATORS[i].character && SEPARATORS[i].character != separator)
        i++;
    return SEPARATORS[i].name;
}

static char **split_columns(const char *list)
{
    char **names = g_strsplit(list ? list : "", ",", -1);
    for (char **name = names; *name; name++)
        g_strstrip(*name);
    return names;
}

bool key_format_check(struct key_format format, GError **error)
{
    char separator;
    if (format.separator && !parse_separator(format.separator, &separator))
        return workload_fail(error,
                             "--separator: '%s' is unknown; give one punctuation mark, or comma, "
                             "semicolon, tab, bar, space or none",
                             format.separator);
    if (!format.columns)
        return true;
    g_auto(GStrv) names = split_columns(format.columns);
    for (char **name = names; *name; name++)
        if (consists_of(*name, DIGITS) &&
            !g_ascii_string_to_unsigned(*name, 10, 1, MAX_KEY_LINE_BYTES, NULL, NULL))
            return workload_fail(
                error, "--column: '%s' is no column; give its title, or count from 1", *name);
    const uint32_t given = g_strv_length(names);
    return !format.type || given == key_type_columns(format.type) ||
           workload_fail(
               error,
               "--column names %u, and a key of %s has %u; give one column for each field "
               "of a --key-type such as u32+u32",
               given, format.type->name, key_type_columns(format.type));
}

char *quoted_start(const char *text)
{
    g_autofree char *start = g_utf8_make_valid(text, (gssize)strnlen(text, QUOTED_BYTES));
    for (char *c = start; *c; c++)
        if (g_ascii_iscntrl(*c))
            *c = ' ';
    return g_strdup_printf("'%s%s'", start, strlen(text) > QUOTED_BYTES ? "..." : "");
}

char *quoted_cells(const GPtrArray *cells)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < MIN(cells->len, QUOTED_CELLS); i++) {
        g_autofree char *cell = quoted_start(cells->pdata[i] ? cells->pdata[i] : "");
        g_string_append_printf(text, "%s%s", i ? ", " : "", cell);
    }
    return g_string_free(g_string_append(text, cells->len > QUOTED_CELLS ? ", ..." : ""), false);
}

/* The column of that title, from 1; else of one that differs in case or quotes; else 0. */
static uint32_t find_title(const GPtrArray *titles, const char *name)
{
    uint32_t similar = 0;
    for (guint i = 0; i < titles->len; i++) {
        g_autoptr(GString) title = g_string_new(titles->pdata[i]);
        cell_bare_text(title);
        if (g_str_equal(title->str, name))
            return i + 1;
        cell_bare_number(title);
        if (!similar && g_ascii_strcasecmp(title->str, name) == 0)
            similar = i + 1;
    }
    return similar;
}

static bool choose(struct layout *layout, char **names, const GPtrArray *titles)
{
    for (uint32_t i = 0; names[i]; i++) {
        const uint32_t column = consists_of(names[i], DIGITS)
                                    ? (uint32_t)g_ascii_strtoull(names[i], NULL, 10)
                                    : find_title(titles, names[i]);
        if (column == 0)
            return false;
        layout->chosen[i] = column - 1;
    }
    return true;
}

/* With fewer titles than columns, nothing says which is whose. */
static bool skip_to_titles(struct layout *layout, char **names, uint32_t columns)
{
    layout->may_have_titles = false;
    for (uint32_t i = 0; i < SAMPLE_ROWS && rows_next(layout->rows); i++)
        if (layout->rows->cells->len >= columns && choose(layout, names, layout->rows->cells))
            return true;
    return false;
}

static void use_rows(struct layout *layout, enum layout_kind kind, struct rows *rows)
{
    g_clear_pointer(&layout->rows, rows_free);
    layout->kind = kind;
    layout->rows = rows;
    layout->may_have_titles = kind == LAYOUT_LINES || kind == LAYOUT_DELIMITED;
}

static bool fail_without_titles(const struct layout *layout, struct file_text file,
                                const char *wanted, GError **error)
{
    if (layout->kind == LAYOUT_JSON)
        return workload_fail(error,
                             "%s holds no JSON objects, so nothing is named %s; leave out "
                             "--column, or give it a number from 1",
                             file.name, wanted);
    const char separator = layout->columns.separator;
    g_autoptr(Rows) rows =
        separator ? rows_delimited(file, separator, layout->columns.count) : rows_of_lines(file);
    while (rows_next(rows) && rows_filled_cells(rows) < MIN(layout->columns.count, 2)) {
    }
    if (rows->cells->len == 0 && layout->rows->titles->len == 0)
        return workload_fail(error, "%s holds no keys; put one on each line", file.name);
    g_autofree char *found =
        quoted_cells(layout->rows->titles->len ? layout->rows->titles : rows->cells);
    return workload_fail(
        error,
        "%s has no row of titles with %s; it starts with %s. Give --column one of its "
        "titles, or a number from 1",
        file.name, wanted, found);
}

static bool choose_columns(struct layout *layout, struct file_text file, struct key_format format,
                           char **names, GError **error)
{
    for (uint32_t i = 0; i < MAX_KEY_FIELDS; i++)
        layout->chosen[i] = i;
    layout->is_chosen = names[0] != NULL;
    if (!layout->is_chosen)
        return true;
    if (choose(layout, names, layout->rows->titles))
        return true;
    if (layout->may_have_titles && skip_to_titles(layout, names, layout->columns.count))
        return true;
    if (layout->kind == LAYOUT_DELIMITED && !format.separator) {
        /* What looked like separators may be part of the one column that there is. */
        use_rows(layout, LAYOUT_LINES, rows_of_lines(file));
        if (skip_to_titles(layout, names, 1))
            return true;
    }
    return fail_without_titles(layout, file, format.columns, error);
}

static bool find_json(struct layout *layout, struct file_text file, char **names)
{
    struct rows *rows = rows_of_json(file, names);
    if (rows) {
        use_rows(layout, LAYOUT_JSON, rows);
        layout->may_have_titles = rows->json.starts_with_array;
    }
    return rows != NULL;
}

static bool find_table(struct layout *layout, struct file_text file)
{
    struct rows *rows = rows_of_printed_table(file);
    if (rows)
        use_rows(layout, LAYOUT_TABLE, rows);
    return rows != NULL;
}

/* A text may hold commas, so it takes titles or the file's name to be sure of columns. */
static bool is_surely_a_table(const struct columns *columns, const char *name)
{
    return (columns->title_line && columns->agreeing_rows > 2) ||
           g_regex_match_simple("\\.[ct]sv(\\.gz)?$", name, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static bool find_separator(struct layout *layout, struct file_text file, struct key_format format,
                           GError **error)
{
    char separator = 0;
    if (!format.separator)
        layout->columns = columns_detect(file);
    else if (parse_separator(format.separator, &separator) && separator)
        layout->columns = columns_at(file, separator);
    const struct columns *columns = &layout->columns;
    if (columns->separator &&
        (format.separator || format.columns || key_type_columns(format.type) > 1)) {
        use_rows(layout, LAYOUT_DELIMITED,
                 rows_delimited(file, columns->separator, columns->count));
        return !columns->rival ||
               workload_fail(
                   error,
                   "%s could have its columns at either of two marks; give --separator=%s or "
                   "--separator=%s",
                   file.name, separator_name(columns->separator), separator_name(columns->rival));
    }
    use_rows(layout, LAYOUT_LINES, rows_of_lines(file));
    layout->may_have_columns =
        format.type == KEY_TEXT && columns->separator && columns->separator != ' ';
    return !layout->may_have_columns || !is_surely_a_table(columns, file.name) ||
           workload_fail(error,
                         "%s has %u columns; choose one, as in --column=1, or give "
                         "--separator=none to take each whole line as a key",
                         file.name, columns->count);
}

bool layout_find(struct layout *layout, struct file_text file, struct key_format format,
                 GError **error)
{
    *layout = (struct layout){.columns.count = 1};
    if (!key_format_check(format, error))
        return false;
    if (!format.separator && !other_formats_check(file, format.columns != NULL, error))
        return false;
    g_auto(GStrv) names = split_columns(format.columns);
    const bool is_known =
        !format.separator && (find_json(layout, file, names) || find_table(layout, file));
    if (is_known && layout->rows->error)
        return true; /* reading the rows reports it */
    return (is_known || find_separator(layout, file, format, error)) &&
           choose_columns(layout, file, format, names, error);
}

void layout_clear(struct layout *layout)
{
    g_clear_pointer(&layout->rows, rows_free);
}
