/* Pictures, a character for each cell: plaintext (.cells), and Life 1.05 with its #P blocks. */
#include "life/patterns/formats.h"

#define ALIVE "O*oXx"
#define DEAD "."

static bool read_row(struct reader *reader, struct point start)
{
    for (const char *at = reader->line; *at;) {
        const size_t alive = strspn(at, ALIVE), length = alive ? alive : strspn(at, DEAD);
        if (length == 0)
            return reader_unexpected(reader, *at, "'.' for a dead cell or 'O' for a live one");
        if (alive && !reader_add_run(reader, start, (int64_t)length))
            return false;
        start.x += (int64_t)length;
        at += length;
    }
    return true;
}

static bool read_picture(struct reader *reader)
{
    const size_t indentation = reader->indentation;
    bool has_dots = false;
    uint64_t uneven_line = 0;
    struct point start = {0};
    reader->has_new_corner = reader->prose_may_follow = true;
    do {
        /* Life 1.05 writes an empty row as a dot. */
        start.y += 1 + (reader->is_in_blocks ? 0 : (int64_t)reader->blank_lines);
        if (reader->has_new_corner)
            start = reader->corner;
        reader->has_new_corner = false;
        has_dots |= strpbrk(reader->line, DEAD) != NULL;
        if (reader->indentation != indentation && !uneven_line)
            uneven_line = reader->lines.number;
    } while (read_row(reader, start) && reader_next(reader));

    if (reader->error || has_dots || !uneven_line)
        return !reader->error;
    reader->lines.number = uneven_line;
    return reader_fail(reader, "the spaces may be indentation or dead cells; write those as '.'");
}

static bool recognises(const char *line)
{
    return !line[strspn(line, ALIVE DEAD)];
}

const struct pattern_format plaintext_format = {recognises, read_picture};
