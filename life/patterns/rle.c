#include "life/patterns/rle.h"

#include "life/error.h"

enum { MAX_CELLS = 50 * 1000 * 1000 };

struct pen {
    int64_t x, y, count;
    bool done;
};

static bool read_header(const char *line, struct pattern *pattern, GError **error)
{
    const char *rule = strstr(line, "rule");
    return !rule || rule_parse(rule + strlen("rule") + strspn(rule + strlen("rule"), " ="),
                               &pattern->rule, error);
}

static bool draw(struct pen *pen, char tag, GArray *cells, GError **error)
{
    const int64_t run = MAX(pen->count, 1);
    pen->count = 0;
    if (MAX(pen->x, pen->y) + run > INT32_MAX)
        return life_fail(error, "the pattern does not fit the 32-bit plane");
    if (tag == '$') {
        *pen = (struct pen){.y = pen->y + run};
        return true;
    }
    if (tag != 'b' && tag != 'o')
        return life_fail(error, "'%c' is not RLE; expected b, o, $, ! or a count", tag);
    if (tag == 'o' && cells->len + run > MAX_CELLS)
        return life_fail(error, "the pattern has more than %d cells", MAX_CELLS);
    for (int64_t i = 0; tag == 'o' && i < run; i++)
        cells_add(cells, cell_at((int32_t)(pen->x + i), (int32_t)pen->y));
    pen->x += run;
    return true;
}

static bool read_runs(const char *line, struct pen *pen, GArray *cells, GError **error)
{
    for (; *line && !pen->done; line++) {
        if (g_ascii_isdigit(*line))
            pen->count = MIN(pen->count * 10 + (*line - '0'), CELL_OFFSET);
        else if (*line == '!')
            pen->done = true;
        else if (!g_ascii_isspace(*line) && !draw(pen, *line, cells, error))
            return false;
    }
    return true;
}

bool rle_parse(const char *text, struct pattern *pattern, GError **error)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    struct pen pen = {0};
    for (size_t i = 0; lines[i] && !pen.done; i++) {
        const char *line = g_strstrip(lines[i]);
        if (line[0] == '#')
            continue;
        if (line[0] == 'x' ? !read_header(line, pattern, error)
                           : !read_runs(line, &pen, pattern->cells, error)) {
            g_prefix_error(error, "%s:%zu: ", pattern->name, i + 1);
            return false;
        }
    }
    return true;
}
