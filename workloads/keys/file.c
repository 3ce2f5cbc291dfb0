#include "workloads/keys/file.h"

#include <inttypes.h>

#include "workloads/error.h"
#include "workloads/keys/line.h"
#include "workloads/text_file.h"

enum { QUOTED_BYTES = 40 };
/* Room for a heading and a column's title, but not for a list of words to pass unnoticed. */
enum { MAX_TITLES = 3 };

struct reader {
    const char *name;
    struct keys *keys;
    struct key_set *seen;
    uint64_t line_number, keys_read;
    uint64_t titles;
    uint64_t trimmed; /* text keys that lost spaces or quotes */
};

static bool fail_at_line(const struct reader *reader, const char *line, const char *cause,
                         GError **error)
{
    g_autofree char *start = g_utf8_make_valid(line, (gssize)strnlen(line, QUOTED_BYTES));
    for (char *c = start; *c; c++)
        if (g_ascii_iscntrl(*c))
            *c = ' ';
    return workload_fail(error, "%s:%" PRIu64 ": '%s%s' %s", reader->name, reader->line_number,
                         start, strlen(line) > QUOTED_BYTES ? "..." : "", cause);
}

static bool take_integer(struct reader *reader, GString *line, GError **error)
{
    key_line_bare_integer(line);
    if (line->len == 0 || line->str[0] == '#')
        return true;
    if (reader->keys_read == 0 && reader->titles < MAX_TITLES && key_line_is_title(line->str)) {
        reader->titles++;
        return true;
    }
    uint64_t key;
    const char *cause = key_line_parse_integer(line->str, &key);
    if (cause)
        return fail_at_line(reader, line->str, cause, error);
    reader->keys_read++;
    key_set_collect(reader->seen, &key, NULL, reader->keys->array);
    return true;
}

static void take_text(struct reader *reader, GString *line)
{
    const size_t length = line->len;
    if (!key_line_bare_text(line))
        return;
    reader->keys_read++;
    reader->trimmed += line->len != length;
    const struct text_key *key = &(struct text_key){(const uint8_t *)line->str, line->len};
    key_set_collect(reader->seen, &key, reader->keys->texts, reader->keys->array);
}

static bool take_line(struct reader *reader, GString *line, GError **error)
{
    if (line->len > MAX_KEY_LINE_BYTES)
        return workload_fail(error,
                             "%s:%" PRIu64 ": the line is longer than the limit of %d bytes; put "
                             "one key on each line",
                             reader->name, reader->line_number, MAX_KEY_LINE_BYTES);
    if (strlen(line->str) != line->len)
        return workload_fail(error,
                             "%s:%" PRIu64 ": the line holds a zero byte, so this is not a text "
                             "file; save it as UTF-8, with one key on each line",
                             reader->name, reader->line_number);
    if (reader->keys->texts)
        take_text(reader, line);
    else if (!take_integer(reader, line, error))
        return false;
    return reader->keys->array->len <= MAX_DISTINCT_KEYS ||
           workload_fail(error, "%s has more distinct keys than the limit of %d; use a sample",
                         reader->name, MAX_DISTINCT_KEYS);
}

/* A line ends with LF, CRLF or CR. */
static bool take_lines(struct reader *reader, const char *at, const char *end, GError **error)
{
    g_autoptr(GString) line = g_string_new(NULL);
    while (at < end) {
        g_string_truncate(line, 0);
        for (; at < end && *at != '\n' && *at != '\r' && line->len <= MAX_KEY_LINE_BYTES; at++)
            g_string_append_c(line, *at);
        if (at < end)
            at += end - at >= 2 && at[0] == '\r' && at[1] == '\n' ? 2 : 1;
        reader->line_number++;
        if (!take_line(reader, line, error))
            return false;
    }
    if (reader->keys_read == 0 && reader->titles)
        return workload_fail(error,
                             "%s holds words but no integers; for strings, add --key-type=text",
                             reader->name);
    return reader->keys_read > 0 ||
           workload_fail(error, "%s holds no keys; put one on each line", reader->name);
}

static char *describe(const struct reader *reader)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s (%" PRIu64 " %skey%s read, %u distinct", reader->name,
                    reader->keys_read, reader->keys->texts ? "text " : "",
                    reader->keys_read == 1 ? "" : "s", reader->keys->array->len);
    if (reader->titles)
        g_string_append_printf(text, "; %" PRIu64 " title line%s skipped", reader->titles,
                               reader->titles == 1 ? "" : "s");
    if (reader->trimmed)
        g_string_append_printf(text, "; spaces or quotes taken off %" PRIu64, reader->trimmed);
    return g_string_free(g_string_append_c(text, ')'), false);
}

struct keys *key_file_parse(const char *name, const char *contents, size_t length,
                            struct key_format format, uint64_t seed, GError **error)
{
    g_autoptr(Keys) keys = keys_empty(format.type, seed);
    g_autoptr(KeySet) seen = key_set_new(format.type);
    struct reader reader = {.name = name, .keys = keys, .seen = seen};
    if (!take_lines(&reader, contents, contents + length, error))
        return NULL;
    keys->description = describe(&reader);
    return g_steal_pointer(&keys);
}

struct keys *key_file_read(const char *path, struct key_format format, uint64_t seed,
                           GError **error)
{
    const char *name = g_str_equal(path, "-") ? "standard input" : path;
    g_autoptr(GString) text = text_file_read(path, MAX_KEY_FILE_MEBIBYTES, error);
    g_prefix_error(error, "cannot read the keys in %s: ", name);
    return text ? key_file_parse(name, text->str, text->len, format, seed, error) : NULL;
}
