#include "workloads/keys/file/json_outline.h"

#include <jansson.h>

#include "workloads/keys/file.h"
#include "workloads/keys/file/layout.h"

enum { MAX_DEPTH = 8, MAX_LISTED = 16 };

static bool starts_with(const struct rows *rows, const char *text)
{
    return (size_t)(rows->file.end - rows->at) >= strlen(text) &&
           memcmp(rows->at, text, strlen(text)) == 0;
}

char outline_peek(struct rows *rows)
{
    for (bool is_comment = false; rows->at < rows->file.end; rows->at++) {
        is_comment = is_comment ? *rows->at != '\n' && *rows->at != '\r'
                                : starts_with(rows, "//") || starts_with(rows, "```");
        if (!is_comment && !g_ascii_isspace(*rows->at))
            break;
        rows->lines_read += *rows->at == '\n';
    }
    rows->line_number = rows->lines_read + 1;
    if (rows->at == rows->file.end)
        return '\0';
    return *rows->at;
}

void outline_move(struct rows *rows, const char *to)
{
    for (; rows->at < to; rows->at++)
        rows->lines_read += *rows->at == '\n';
}

const char *outline_value_end(const char *at, const char *end)
{
    if (at < end && !strchr("\"[{", *at)) {
        while (at < end && (g_ascii_isalnum(*at) || *at == '+' || *at == '-' || *at == '.'))
            at++;
        return at;
    }
    uint64_t depth = 0;
    for (bool is_string = false; at < end; at++) {
        if (is_string && *at == '\\' && at + 1 < end)
            at++;
        else if (*at == '"')
            is_string = !is_string;
        else if (!is_string && (*at == '[' || *at == '{'))
            depth++;
        else if (!is_string && (*at == ']' || *at == '}'))
            depth--;
        if (depth == 0 && !is_string)
            return at + 1;
    }
    return NULL;
}

struct search {
    struct rows *rows;
    const char *wanted; /* the first name of a column, or NULL */
    GPtrArray *paths;   /* of the first arrays that could hold the rows, such as data.items */
    const char *start;  /* of the last of them */
    size_t named;       /* the bytes of `wanted` that name that array, or 0 */
};

/* How much of `name` is this path, alone or before a point. */
static size_t path_in(const char *name, const char *path)
{
    const size_t length = strlen(path);
    return g_ascii_strncasecmp(name, path, length) == 0 && (!name[length] || name[length] == '.')
               ? length
               : 0;
}

static void consider_array(struct search *search, const char *path)
{
    struct rows inside = *search->rows;
    inside.at++;
    const char first = outline_peek(&inside);
    const size_t named = search->wanted ? path_in(search->wanted, path) : 0;
    const bool could_serve = search->wanted ? first == '{' || first == '[' : first != ']';
    if (!named && (search->named || !could_serve))
        return;
    if (named && !search->named)
        g_ptr_array_set_size(search->paths, 0);
    if (search->paths->len < MAX_LISTED)
        g_ptr_array_add(search->paths, g_strdup(path));
    search->start = search->rows->at;
    search->named = named;
}

static bool take(struct rows *rows, char mark)
{
    const bool is_next = outline_peek(rows) == mark;
    rows->at += is_next;
    return is_next;
}

/* A member's name after those of the objects around it, or NULL. */
static char *read_path(struct rows *rows, const char *outer)
{
    const char *end =
        outline_peek(rows) == '"' ? outline_value_end(rows->at, rows->file.end) : NULL;
    json_auto_t *name =
        end ? json_loadb(rows->at, (size_t)(end - rows->at), JSON_DECODE_ANY, NULL) : NULL;
    if (!name)
        return NULL;
    rows->at = end;
    return g_strconcat(outer, *outer ? "." : "", json_string_value(name), NULL);
}

/* False where the object is not well-formed. */
static bool search_object(struct search *search, const char *outer, uint32_t depth)
{
    struct rows *rows = search->rows;
    rows->at++;
    while (!take(rows, '}')) {
        g_autofree char *path = read_path(rows, outer);
        if (!path || !take(rows, ':'))
            return false;
        const char first = outline_peek(rows);
        if (first == '[')
            consider_array(search, path);
        if (first == '{' && depth < MAX_DEPTH && strlen(path) < MAX_KEY_LINE_BYTES) {
            if (!search_object(search, path, depth + 1))
                return false;
        } else {
            const char *end = outline_value_end(rows->at, rows->file.end);
            outline_move(rows, end ? end : rows->file.end);
        }
        if (!take(rows, ',') && outline_peek(rows) != '}')
            return false;
    }
    return true;
}

/* What is left of items.id is id. */
static bool take_path_off(struct rows *rows, char **names, const char *path)
{
    for (char **name = names; *name; name++) {
        const size_t length = path_in(*name, path);
        if (length == 0 || !(*name)[length])
            return rows_fail(
                rows, "the columns are not in one array; save the keys as one array of rows");
        memmove(*name, *name + length + 1, strlen(*name + length));
    }
    return true;
}

bool outline_unwrap(struct rows *rows, char **names)
{
    struct rows walk = *rows;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    struct search search = {&walk, names[0], paths};
    if (!search_object(&search, "", 1)) {
        rows->line_number = walk.line_number;
        return rows_fail(rows, "the JSON object %s; save it again",
                         walk.at == walk.file.end
                             ? "is cut short"
                             : "lacks a name in double quotes, a colon or a comma");
    }
    if (outline_peek(&walk) || paths->len == 0)
        return false; /* it is a row itself */
    if (paths->len > 1) {
        g_autofree char *list = quoted_cells(paths);
        return rows_fail(rows,
                         "the JSON object holds several arrays (%s); choose one as --column=ARRAY, "
                         "or --column=ARRAY.MEMBER if it holds objects",
                         list);
    }
    outline_move(rows, search.start);
    if (search.named && !names[0][search.named] && !names[1]) {
        g_clear_pointer(&names[0], g_free); /* each whole element is a key */
        return true;
    }
    return !search.named || take_path_off(rows, names, paths->pdata[0]);
}
