/* Pictures, a character for each cell: plaintext (.cells), and Life 1.05 with its #P blocks. */
#include "life/patterns/reader.h"

#define ALIVE "O*oXx"
#define DEAD "."

/* Whether one space or tab stands between each cell and the next. */
static bool is_spaced(const char *line)
{
    size_t at = 0;
    while (line[at] && strchr(at % 2 ? " \t" : ALIVE DEAD, line[at]))
        at++;
    return at > 1 && !line[at];
}

static void close_up(char *line)
{
    const size_t cells = (strlen(line) + 1) / 2;
    for (size_t i = 0; i < cells; i++)
        line[i] = line[2 * i];
    line[cells] = '\0';
}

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
    bool has_dots = false, has_close_cells = false;
    uint64_t uneven_line = 0, spaced_line = 0;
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
        if (is_spaced(reader->line)) {
            spaced_line = spaced_line ? spaced_line : reader->lines.number;
            close_up(reader->line);
        } else {
            has_close_cells |= reader->line[1] != '\0';
        }
    } while (read_row(reader, start) && reader_next(reader));

    if (!reader->error && spaced_line && (has_close_cells || !has_dots)) {
        reader->lines.number = spaced_line;
        return reader_fail(reader,
                           "the spaces may separate cells or be dead ones; write those as '.'");
    }
    if (reader->error || has_dots || !uneven_line)
        return !reader->error;
    reader->lines.number = uneven_line;
    return reader_fail(reader, "the spaces may be indentation or dead cells; write those as '.'");
}

static bool recognises(const char *line)
{
    return !line[strspn(line, ALIVE DEAD)] || is_spaced(line);
}

const struct pattern_format plaintext_format = {recognises, read_picture};
