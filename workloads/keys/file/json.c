/*
 * A JSON array, or JSON Lines. Each element is a row: one value, an array of cells, or an object
 * whose names are the titles. Jansson gets one element at a time, so that rows have line numbers
 * and the file is never held as a tree.
 */
#include <jansson.h>

#include "workloads/keys/file.h"
#include "workloads/keys/file/rows.h"

/* The next character that is not a space, or 0 at the end. */
static char peek(struct rows *rows)
{
    for (; rows->at < rows->file.end && g_ascii_isspace(*rows->at); rows->at++)
        rows->lines_read += *rows->at == '\n';
    rows->line_number = rows->lines_read + 1;
    if (rows->at == rows->file.end)
        return '\0';
    return *rows->at;
}

static char *cell_of(const json_t *value)
{
    if (json_is_string(value))
        return g_strdup(json_string_value(value));
    if (json_is_integer(value))
        return g_strdup_printf("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    if (json_is_boolean(value))
        return g_strdup(json_is_true(value) ? "true" : "false");
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    return json_is_real(value)
               ? g_strdup(g_ascii_formatd(digits, sizeof digits, "%.17e", json_real_value(value)))
               : NULL;
}

static void add_cells(struct rows *rows, json_t *value)
{
    const char *title;
    json_t *member;
    if (rows->titles->len == 0)
        json_object_foreach (value, title, member)
            g_ptr_array_add(rows->titles, g_strdup(title));
    for (guint i = 0; json_is_object(value) && i < rows->titles->len; i++)
        g_ptr_array_add(rows->cells, cell_of(json_object_get(value, rows->titles->pdata[i])));
    for (size_t i = 0; i < json_array_size(value); i++)
        g_ptr_array_add(rows->cells, cell_of(json_array_get(value, i)));
    if (!json_is_object(value) && !json_is_array(value))
        g_ptr_array_add(rows->cells, cell_of(value));
}

static bool read_element(struct rows *rows)
{
    const char *start = rows->at;
    const size_t most = MIN((size_t)(rows->file.end - start), MAX_KEY_LINE_BYTES);
    /* A number is taken as it is written, since Jansson's integers end at 2^63. */
    size_t length = 0;
    while (length < most && start[length] &&
           strchr(length ? "0123456789+-.eE" : "0123456789-", start[length]))
        length++;
    if (length > 0) {
        g_ptr_array_add(rows->cells, g_strndup(start, length));
        rows->at += length;
        return true;
    }
    json_error_t fault;
    json_auto_t *value = json_loadb(start, most, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &fault);
    if (!value && json_error_code(&fault) == json_error_numeric_overflow)
        return rows_fail(rows, "a number is too long to be read exactly; put it in quotes");
    if (!value) {
        g_autofree char *cause = g_utf8_make_valid(fault.text, -1);
        return rows_fail(
            rows, "this is not JSON, or one element has more than %d bytes (%s); save a flat array",
            MAX_KEY_LINE_BYTES, cause);
    }
    for (; rows->at < start + fault.position; rows->at++)
        rows->lines_read += *rows->at == '\n';
    add_cells(rows, value);
    return true;
}

static bool read_row(struct rows *rows)
{
    const char next = peek(rows);
    if (!rows->json.is_array)
        return rows->at < rows->file.end && read_element(rows);
    if (rows->json.has_ended)
        return rows->at < rows->file.end &&
               rows_fail(rows, "more follows the JSON array; save one array");
    rows->json.has_ended = next == ']';
    if (rows->json.values++ > 0 || rows->json.has_ended) {
        if (next != ',' && next != ']')
            return rows_fail(rows, "the JSON array lacks a comma, or is cut short; save it again");
        rows->at++;
        peek(rows);
    }
    return rows->json.has_ended || read_element(rows);
}

/* In JSON Lines, another array follows the first. */
static bool is_one_array(struct file_text file)
{
    g_autoptr(Rows) rows = rows_of_lines(file);
    return peek(rows) == '[' && !(read_element(rows) && peek(rows) == '[');
}

static bool starts_as_json(struct file_text file)
{
    g_autoptr(Rows) rows = rows_of_lines(file);
    const char first = peek(rows);
    if (first != '[' && first != '{')
        return false;
    rows->at++;
    return peek(rows) && strchr(first == '{' ? "\"" : "\"'[]{-0123456789n", peek(rows));
}

struct rows *rows_of_json(struct file_text file)
{
    if (!starts_as_json(file))
        return NULL;
    struct rows *rows = rows_of_lines(file);
    rows->read = read_row;
    rows->json.is_array = is_one_array(file);
    peek(rows);
    rows->at += rows->json.is_array;
    const struct rows start = *rows;
    rows_next(rows); /* for its titles */
    g_clear_error(&rows->error);
    *rows = start;
    return rows;
}
