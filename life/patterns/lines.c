#include "life/patterns/lines.h"

#include "life/error.h"

enum { CHUNK = 1 << 16 };

/* A text that has been through two conversions for Windows ends its lines with this. */
#define LONGEST_END "\r\r\n"

struct lines lines_of_file(struct gzip_file *file, struct text_limits limits)
{
    return (struct lines){.file = file, .limits = limits, .buffer = g_string_new(NULL)};
}

struct lines lines_of_text(const char *text, size_t length, struct text_limits limits)
{
    return (struct lines){.limits = limits, .buffer = g_string_new_len(text, (gssize)length)};
}

void lines_clear(struct lines *lines)
{
    g_clear_pointer(&lines->file, gzip_close);
    g_string_free(lines->buffer, true);
}

static bool within(uint64_t bytes, uint64_t limit, const char *what, GError **error)
{
    if (bytes <= limit)
        return true;
    g_autofree char *size = g_format_size_full(limit, G_FORMAT_SIZE_IEC_UNITS);
    return life_fail(error, "the %s passes the limit of %s; raise --max-%s-size", what, size, what);
}

/* Only ASCII has a meaning in a pattern, so the rest of UTF-16 need not survive. */
static size_t narrow(struct lines *lines, char *chunk, size_t length)
{
    if (lines->bytes == 0 && length >= 2 && memcmp(chunk, "\xFF\xFE", 2) == 0)
        lines->units = UTF16_LITTLE;
    if (lines->bytes == 0 && length >= 2 && memcmp(chunk, "\xFE\xFF", 2) == 0)
        lines->units = UTF16_BIG;
    if (lines->units == BYTES)
        return length;
    const size_t low = lines->units == UTF16_BIG;
    size_t kept = 0;
    for (size_t i = lines->bytes == 0 ? 2 : 0; i + 1 < length; i += 2)
        chunk[kept++] = (char)(chunk[i + 1 - low] == 0 ? chunk[i + low] : '?');
    return kept;
}

static bool refill(struct lines *lines, GError **error)
{
    char chunk[CHUNK];
    const int32_t length = gzip_read(lines->file, chunk, sizeof chunk, error);
    if (length < 0)
        return false;
    g_string_erase(lines->buffer, 0, (gssize)lines->start);
    lines->start = 0;
    g_string_append_len(lines->buffer, chunk, (gssize)narrow(lines, chunk, (size_t)length));
    lines->bytes += (uint64_t)length;
    if (length < CHUNK)
        g_clear_pointer(&lines->file, gzip_close);
    return within(lines->bytes, lines->limits.file_bytes, "file", error);
}

static size_t length_of_end(const char *end)
{
    if (end[0] != '\r')
        return end[0] == '\n';
    if (end[1] == '\n')
        return 2;
    return strncmp(end, LONGEST_END, strlen(LONGEST_END)) == 0 ? strlen(LONGEST_END) : 1;
}

char *lines_next(struct lines *lines, GError **error)
{
    lines->number++;
    for (size_t length = 0;;) {
        char *line = lines->buffer->str + lines->start;
        length += strcspn(line + length, "\r\n");
        const size_t after = lines->buffer->len - lines->start - length;
        if (after > 0 && line[length] == '\0') {
            g_set_error(error, LIFE_ERROR, 0,
                        "this is binary data, not a pattern; unpack any archive but gzip first");
            return NULL;
        }
        if (!within(length, lines->limits.line_bytes, "line", error))
            return NULL;
        if (lines->file && after < strlen(LONGEST_END)) {
            if (!refill(lines, error))
                return NULL;
        } else if (length + after == 0) {
            lines->number = MAX(lines->number - 1, 1);
            return NULL;
        } else {
            lines->start += length + length_of_end(line + length);
            line[length] = '\0';
            return line;
        }
    }
}

bool lines_finish(struct lines *lines, GError **error)
{
    while (lines->file && gzip_is_packed(lines->file)) {
        lines->start = lines->buffer->len;
        if (!refill(lines, error))
            return false;
    }
    return true;
}
