/* Reads a pattern in any format, told by its content. An error names the file, line and cause. */
#include "life/patterns/pattern.h"

#include "life/patterns/reader.h"

/* A post may introduce its pattern. A longer text is a script or an article, which may hold many.
 */
enum { MAX_INTRODUCTION_LINES = 10 };

/* The first that recognises the first line of data reads the file. */
static const struct pattern_format *const FORMATS[] = {&macrocell_format, &coordinates_format,
                                                       &plaintext_format, &rle_format, NULL};

static bool read_after_introduction(struct reader *reader)
{
    const uint64_t first = reader->lines.number;
    const bool is_apgcode = g_regex_match_simple("^x[spq]\\d+_\\w+$", reader->line, G_REGEX_RAW, 0);
    for (int i = 0; i < MAX_INTRODUCTION_LINES && reader_next(reader); i++)
        if (rle_is_full_header(reader->line))
            return rle_format.read(reader);
    reader->lines.number = first;
    return reader_fail(reader,
                       "this is %snot a pattern file; lab reads RLE, plaintext, Life 1.05, "
                       "Life 1.06 and macrocell",
                       is_apgcode ? "an apgcode, " : "");
}

static bool read_any_format(struct reader *reader)
{
    if (!reader_next(reader))
        return reader_fail(reader, "the file is empty or has only comments, so it is no pattern");
    for (const struct pattern_format *const *format = FORMATS; *format; format++)
        if ((*format)->recognises(reader->line))
            return (*format)->read(reader);
    return read_after_introduction(reader);
}

static struct pattern *read_lines(const char *name, struct lines lines,
                                  const struct reading *reading, GError **error)
{
    struct reader reader = reader_start(name, lines, reading);
    read_any_format(&reader);
    return reader_finish(&reader, error);
}

struct pattern *pattern_read(const char *path, const struct reading *reading, GError **error)
{
    const char *name = g_str_equal(path, "-") ? "standard input" : path;
    struct gzip_file *file = gzip_open(path, reading->text_limits.file_bytes, error);
    if (!file) {
        g_prefix_error(error, "cannot open the pattern %s: ", name);
        return NULL;
    }
    return read_lines(name, lines_of_file(file, reading->text_limits), reading, error);
}

struct pattern *pattern_parse(const char *name, const char *text, size_t length,
                              const struct reading *reading, GError **error)
{
    return read_lines(name, lines_of_text(text, length, reading->text_limits), reading, error);
}
