/* Life 1.06: the x and y of one live cell on each line. */
#include "life/patterns/reader.h"

static bool is_point(const char *line, struct point *point)
{
    const char *rest = scan_point(line, point);
    return rest && !*rest;
}

static bool read_points(struct reader *reader)
{
    reader->prose_may_follow = true;
    struct point point;
    do {
        if (!is_point(reader->line, &point))
            return reader_fail(reader, "'%.40s' is not a cell's x and y, such as -3 5",
                               reader->line);
    } while (reader_add_run(reader, point, 1) && reader_next(reader));
    return !reader->error;
}

static bool recognises(const char *line)
{
    struct point unused;
    return is_point(line, &unused);
}

const struct pattern_format coordinates_format = {recognises, read_points};
