/*
 * A JSON array, perhaps within an object, or JSON Lines. Each element is a row: one value, an array
 * of cells, or an object whose names are the titles. Jansson gets one element at a time, so that
 * rows have line numbers and the file is never held as a tree.
 */
#include <float.h>
#include <jansson.h>

#include "workloads/keys/file.h"
#include "workloads/keys/file/cell.h"
#include "workloads/keys/file/json_outline.h"

/* A text has the fewest digits that serve. A number has all, so that none seems to be lost. */
static char *cell_of_real(const struct rows *rows, double value)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (!rows->file.has_text_keys)
        return g_strdup(g_ascii_formatd(digits, sizeof digits, "%.17e", value));
    g_ascii_formatd(digits, sizeof digits, "%." G_STRINGIFY(DBL_DIG) "g", value);
    if (g_ascii_strtod(digits, NULL) != value)
        g_ascii_formatd(digits, sizeof digits, "%.16g", value);
    if (g_ascii_strtod(digits, NULL) != value)
        g_ascii_dtostr(digits, sizeof digits, value);
    return g_strconcat(digits, consists_of(digits, DIGITS "-") ? ".0" : "", NULL);
}

static void add_cell(struct rows *rows, const json_t *value)
{
    char *cell = NULL;
    if (json_is_string(value))
        cell = g_strdup(json_string_value(value));
    else if (json_is_integer(value))
        cell = g_strdup_printf("%" JSON_INTEGER_FORMAT, json_integer_value(value));
    else if (json_is_real(value))
        cell = cell_of_real(rows, json_real_value(value));
    else if (json_is_boolean(value))
        cell = g_strdup(json_is_true(value) ? "true" : "false");
    else if (json_array_size(value) > 0 || json_object_size(value) > 0)
        cell = g_strdup(NESTED_CELL);
    g_ptr_array_add(rows->cells, cell);
}

/* The member of that name; else one that differs in case or padding; else one within, as user.id.
 */
static json_t *find_member(json_t *object, const char *name)
{
    const char *title;
    json_t *member = json_object_get(object, name);
    if (member)
        return member;
    json_object_foreach (object, title, member) {
        g_autoptr(GString) bare = g_string_new(title);
        cell_bare_number(bare);
        if (g_ascii_strncasecmp(name, bare->str, bare->len) != 0)
            continue;
        if (!name[bare->len])
            return member;
        if (name[bare->len] == '.' && json_is_object(member))
            return find_member(member, name + bare->len + 1);
    }
    return NULL;
}

static void add_members(struct rows *rows, json_t *object)
{
    GPtrArray *titles = rows->titles;
    const char *title;
    json_t *member;
    /* If no column is chosen, an object with other names shows that one must be. */
    if (titles->len == 0 || (!rows->json.has_columns && titles->len == 1 &&
                             !json_object_get(object, titles->pdata[0]))) {
        json_object_foreach (object, title, member)
            g_ptr_array_add(titles, g_strdup(title));
        rows->json.own_titles = titles->len;
    }
    for (guint i = 0; i < titles->len; i++)
        add_cell(rows, i < rows->json.own_titles ? json_object_get(object, titles->pdata[i])
                                                 : find_member(object, titles->pdata[i]));
}

static bool fail_to_parse(struct rows *rows, const json_error_t *fault)
{
    const char *end = outline_value_end(rows->at, rows->file.end);
    if (end && end - rows->at > MAX_KEY_LINE_BYTES && fault->position >= MAX_KEY_LINE_BYTES - 4)
        return rows_fail(
            rows,
            "one JSON element is longer than the limit of %d bytes; save the keys as a flat array",
            MAX_KEY_LINE_BYTES);
    rows->line_number += (uint64_t)MAX(fault->line, 1) - 1;
    if (json_error_code(fault) == json_error_numeric_overflow)
        return rows_fail(rows, "a number is too long to be read exactly; put it in quotes");
    if (json_error_code(fault) == json_error_null_character)
        return rows_fail(rows, "a string holds \\u0000, which a key file may not; take it out");
    g_autofree char *cause = g_utf8_make_valid(fault->text, -1);
    return rows_fail(rows, "this is not valid JSON (%s); correct it, or save it again", cause);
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
    if (length > 0 && g_ascii_isdigit(start[length - 1])) {
        g_ptr_array_add(rows->cells, g_strndup(start, length));
        rows->at += length;
        return true;
    }
    json_error_t fault;
    json_auto_t *value = json_loadb(start, most, JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &fault);
    if (!value)
        return fail_to_parse(rows, &fault);
    outline_move(rows, start + fault.position);
    if (json_is_object(value))
        add_members(rows, value);
    else if (!json_is_array(value))
        add_cell(rows, value);
    for (size_t i = 0; i < json_array_size(value); i++)
        add_cell(rows, json_array_get(value, i));
    rows->json.starts_with_array |= json_is_array(value) && rows->json.values <= 1;
    return true;
}

static bool read_row(struct rows *rows)
{
    char next = outline_peek(rows);
    if (!rows->json.is_array)
        return rows->at < rows->file.end && read_element(rows);
    if (rows->json.has_ended)
        return !rows->json.is_wrapped && rows->at < rows->file.end &&
               rows_fail(rows, "more follows the JSON array; save one array");
    if (rows->json.values++ > 0 && next != ']') {
        if (next != ',')
            return rows_fail(rows, "the JSON array lacks a comma, or is cut short; save it again");
        rows->at++;
        next = outline_peek(rows);
    }
    rows->json.has_ended = next == ']';
    rows->at += rows->json.has_ended;
    return rows->json.has_ended || read_element(rows);
}

/* In JSON Lines, another array follows the first. */
static bool is_one_array(struct rows walk)
{
    walk.at = outline_value_end(walk.at, walk.file.end);
    return !walk.at || outline_peek(&walk) != '[';
}

static bool starts_with_pattern(const struct rows *rows, const char *pattern)
{
    g_autofree char *start =
        g_strndup(rows->at, MIN((size_t)(rows->file.end - rows->at), MAX_KEY_LINE_BYTES));
    return g_regex_match_simple(pattern, start, G_REGEX_RAW | G_REGEX_ANCHORED, 0);
}

/* A line of a log may start with brackets too, but then goes on in other words. */
static bool starts_as_json(const struct rows *rows)
{
    if (!starts_with_pattern(
            rows, "\\{\\s*[\"']|\\[\\s*([][{\"'0-9-]|//|(null|true|false|NaN|Infinity)\\b)"))
        return false;
    const char *end = rows->file.end, *at = outline_value_end(rows->at, end);
    if (!at || memchr(rows->at, '\n', (size_t)(at - rows->at)))
        return true;
    while (at < end && (*at == ' ' || *at == '\t'))
        at++;
    return at == end || strchr("\r\n[{,;", *at);
}

/* Texts such as [1, 2) or [[link]] are lines, unless the whole is one sound array. */
static bool is_lines_of_text(const struct rows *start)
{
    if (starts_with_pattern(start, "[[{\\s]*[\"']|.*,\\r?\\n|\\[\\r?\\n[ \\t]|.*\\s*\\z"))
        return false;
    g_autoptr(Rows) rows = rows_of_lines(start->file);
    rows->read = read_row;
    rows->at = start->at + 1;
    rows->json.is_array = true;
    while (rows_next(rows)) {
    }
    return rows->error != NULL;
}

/* They are the first object's names, and then those of --column, which any object may lack. */
static void find_titles(struct rows *rows, char **names)
{
    const struct rows start = *rows;
    while (rows_next(rows) && rows->titles->len == 0 && rows_filled_cells(rows) == 0) {
    }
    rows->at = start.at;
    rows->lines_read = start.lines_read;
    rows->json.has_ended = false;
    rows->json.values = 0;
    for (char **name = names; *name && rows->titles->len > 0; name++)
        if (!consists_of(*name, DIGITS) &&
            !g_ptr_array_find_with_equal_func(rows->titles, *name, g_str_equal, NULL))
            g_ptr_array_add(rows->titles, g_strdup(*name));
}

struct rows *rows_of_json(struct file_text file, char **names)
{
    g_autoptr(Rows) rows = rows_of_lines(file);
    const char first = outline_peek(rows);
    if (!starts_as_json(rows) || (file.has_text_keys && !names[0] && is_lines_of_text(rows)))
        return NULL;
    rows->read = read_row;
    rows->json.is_wrapped = first == '{' && outline_unwrap(rows, names);
    rows->json.is_array = rows->json.is_wrapped || (first == '[' && is_one_array(*rows));
    rows->json.has_columns = names[0] != NULL;
    rows->at += rows->json.is_array;
    find_titles(rows, names);
    return g_steal_pointer(&rows);
}
