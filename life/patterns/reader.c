#include "life/patterns/reader.h"

#include <inttypes.h>

#include "life/error.h"

enum { LONG_RUN = 16 };
/* Far off the plane, and far from overflowing. */
static const int64_t FARTHEST = INT64_C(1) << 40;

struct run {
    uint64_t first_cell;
    int64_t length;
};

struct reader reader_start(const char *name, struct lines lines, const struct reading *reading)
{
    struct reader reader = {.pattern = pattern_new(name),
                            .reading = reading,
                            .lines = lines,
                            .long_runs = g_array_new(false, false, sizeof(struct run))};
    reader.pattern->limit = reading->cell_limit;
    if (reading->rule)
        reader.pattern->rule = *reading->rule;
    return reader;
}

static void expand(GArray *cells, struct run run)
{
    for (int64_t i = 0; i < run.length; i++)
        cells_add(cells, run.first_cell + (uint64_t)i * CELL_DX);
}

struct pattern *reader_finish(struct reader *reader, GError **error)
{
    g_autoptr(Pattern) pattern = reader->pattern;
    g_autoptr(GArray) long_runs = reader->long_runs;
    const bool complete = !reader->error && lines_finish(&reader->lines, &reader->error);
    lines_clear(&reader->lines);
    if (!complete) {
        g_propagate_prefixed_error(error, reader->error, "%s:%" PRIu64 ": ", pattern->name,
                                   reader->lines.number);
        return NULL;
    }
    for (guint i = 0; i < long_runs->len; i++)
        expand(pattern->cells, g_array_index(long_runs, struct run, i));
    cells_normalise(pattern->cells);
    return g_steal_pointer(&pattern);
}

bool reader_fail(struct reader *reader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!reader->error)
        reader->error = g_error_new_valist(LIFE_ERROR, 0, format, arguments);
    va_end(arguments);
    return false;
}

bool reader_unexpected(struct reader *reader, char found, const char *expected)
{
    if (g_ascii_isprint(found))
        return reader_fail(reader, "found '%c' where %s should be", found, expected);
    return reader_fail(reader, "found the byte 0x%02X where %s should be", (uint8_t)found,
                       expected);
}

/* Editors and web pages leave these, and nobody sees them. */
static void drop_invisible(char *line)
{
    static const struct {
        const char *bytes;
        bool is_space;
    } invisible[] = {{"\xEF\xBB\xBF", false},
                     {"\xE2\x80\x8B", false},
                     {"\x1A", false},
                     {"\xC2\xA0", true},
                     {"\xA0", true}};
    char *to = line + strcspn(line, "\xEF\xE2\x1A\xC2\xA0");
    for (const char *from = to; *from;) {
        size_t i = 0;
        while (i < G_N_ELEMENTS(invisible) &&
               strncmp(from, invisible[i].bytes, strlen(invisible[i].bytes)) != 0)
            i++;
        if (i == G_N_ELEMENTS(invisible)) {
            *to++ = *from++;
            continue;
        }
        from += strlen(invisible[i].bytes);
        if (invisible[i].is_space)
            *to++ = ' ';
    }
    *to = '\0';
}

static bool starts_as_data(const char *line)
{
    const bool has_sign = line[0] == '-' || line[0] == '+';
    return g_ascii_isdigit(line[has_sign]) || line[0] == '.' || line[0] == '*' ||
           strspn(line, ".*0123456789boxOX") == strcspn(line, " \t") ||
           line[strcspn(line, "$!")] == '$';
}

/* It has a word, with letters that seldom stand for cells. */
static bool is_prose(const char *line)
{
    if (g_str_has_prefix(line, "```"))
        return true;
    if (starts_as_data(line))
        return false;
    size_t rare_letters = 0;
    for (; *line && *line != '!' && rare_letters < 2; line++) {
        if (!g_ascii_isalpha(*line))
            rare_letters = 0;
        else if (g_ascii_islower(*line) && !strchr("boxyz", *line))
            rare_letters++;
    }
    return rare_letters == 2;
}

bool reader_next(struct reader *reader)
{
    uint64_t prose_line = 0;
    reader->blank_lines = 0;
    for (char *raw; !reader->error && (raw = lines_next(&reader->lines, &reader->error));) {
        drop_invisible(raw);
        reader->indentation = strspn(raw, " \t\f");
        char *line = reader->line = g_strchomp(raw + reader->indentation);
        if (!*line)
            reader->blank_lines++;
        else if (*line == '#' || (*line == '!' && !reader->bang_is_data))
            comment_read(reader);
        else if (reader->prose_may_follow && is_prose(line))
            prose_line = prose_line ? prose_line : reader->lines.number;
        else if (!prose_line)
            return true;
        else {
            reader->lines.number = prose_line;
            reader_fail(reader, "there is text in the middle of the pattern; start it with '#'");
        }
    }
    return false;
}

bool reader_set_rule(struct reader *reader, const char *text)
{
    struct rule rule;
    const bool overridden = reader->reading->rule != NULL;
    const bool supported = rule_parse(text, &rule, overridden ? NULL : &reader->error);
    if (supported && !overridden)
        reader->pattern->rule = rule;
    if (rule_has_history(text))
        reader->states = STATES_HISTORY;
    else
        reader->states = supported ? STATES_TWO : STATES_UNKNOWN;
    return supported || overridden;
}

bool reader_allows_boundary(struct reader *reader)
{
    return reader->reading->rule ||
           reader_fail(reader,
                       "the pattern has boundary cells (state F), which kill their "
                       "neighbours, and lab cannot run those; give --rule to take them as dead");
}

bool reader_has_room(struct reader *reader, uint64_t cells)
{
    return cell_limit_allows(reader->pattern->limit, reader->cell_count + cells, &reader->error);
}

bool reader_add_run(struct reader *reader, struct point start, int64_t length)
{
    if (!reader_has_room(reader, (uint64_t)length))
        return false;
    if (MIN(start.x, start.y) < INT32_MIN || MAX(start.x + length - 1, start.y) > INT32_MAX)
        return reader_fail(reader, "a cell lies beyond the edge of the plane, where x and y run "
                                   "from -2147483648 to 2147483647");
    reader->cell_count += (uint64_t)length;
    const struct run run = {cell_at((int32_t)start.x, (int32_t)start.y), length};
    if (length < LONG_RUN)
        expand(reader->pattern->cells, run);
    else
        g_array_append_vals(reader->long_runs, &run, 1);
    return true;
}

static const char *scan_coordinate(const char *text, int64_t *coordinate)
{
    char *end;
    const int64_t value = g_ascii_strtoll(text, &end, 10);
    *coordinate = CLAMP(value, -FARTHEST, FARTHEST);
    return end == text ? NULL : end;
}

const char *scan_point(const char *text, struct point *point)
{
    text = scan_coordinate(text, &point->x);
    const size_t gap = text ? strspn(text, " \t,;") : 0;
    return gap > 0 ? scan_coordinate(text + gap, &point->y) : NULL;
}
