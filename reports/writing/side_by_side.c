/* Two texts in two columns, with the lines that they share level with each other. */
#include "reports/writing/terminal.h"

enum { GUTTER = 3, NARROWEST = 20 };

struct side {
    char **lines;
    size_t count;
    long width;
};

static struct side side_new(struct listing column)
{
    g_autofree char *text = g_strconcat(column.heading, "\n\n", column.text, NULL);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *safe = terminal_safe(valid);
    struct side side = {.lines = g_strsplit(g_strchomp(safe), "\n", -1), .width = 1};
    for (; side.lines[side.count]; side.count++)
        side.width = MAX(side.width, g_utf8_strlen(side.lines[side.count], -1));
    return side;
}

/* Equal lines are the best partners. Failing that, lines that start with the same word are. */
static uint32_t likeness(const char *a, const char *b)
{
    if (g_str_equal(a, b))
        return 2;
    const size_t indent = strspn(a, " "), word = indent + strcspn(a + indent, " ");
    return word > indent && strncmp(a, b, word + 1) == 0;
}

/* The greatest total likeness of the lines from left[i] and right[j] on. */
#define BEST(i, j) best[(i) * (right->count + 1) + (j)]

static uint32_t *alignment_new(const struct side *left, const struct side *right)
{
    uint32_t *best = g_new0(uint32_t, (left->count + 1) * (right->count + 1));
    for (size_t i = left->count; i-- > 0;) {
        for (size_t j = right->count; j-- > 0;) {
            const uint32_t paired = BEST(i + 1, j + 1) + likeness(left->lines[i], right->lines[j]);
            BEST(i, j) = MAX(paired, MAX(BEST(i + 1, j), BEST(i, j + 1)));
        }
    }
    return best;
}

/* Appends as much of the line as fits, and returns how many columns that took. */
static long take(GString *out, const char **line, long width)
{
    const long taken = MIN(g_utf8_strlen(*line, -1), width);
    const char *rest = g_utf8_offset_to_pointer(*line, taken);
    g_string_append_len(out, *line, rest - *line);
    *line = rest;
    return taken;
}

/* Either line may be NULL. */
static void write_row(struct terminal terminal, const char *a, const char *b, const long *widths)
{
    const char *one_sided = a ? "<" : ">", *two_sided = g_strcmp0(a, b) == 0 ? " " : "|";
    const char *gutter = a && b ? two_sided : one_sided;
    const bool faint = terminal.colour && *gutter == ' ';
    a = a ? a : "";
    b = b ? b : "";
    do {
        g_autoptr(GString) row = g_string_new(NULL);
        const long taken = take(row, &a, widths[0]);
        g_string_append_printf(row, "%*s %s ", (int)(widths[0] - taken), "", gutter);
        take(row, &b, widths[1]);
        g_string_append_printf(terminal.out, faint ? "\033[2m%s\033[0m\n" : "%s\n",
                               g_strchomp(row->str));
    } while (*a || *b);
}

static void write_rows(struct terminal terminal, const struct side *left, const struct side *right,
                       const long *widths)
{
    g_autofree uint32_t *best = alignment_new(left, right);
    for (size_t i = 0, j = 0; i < left->count || j < right->count;) {
        const char *a = left->lines[i], *b = right->lines[j];
        if (a && b && BEST(i, j) == BEST(i + 1, j + 1) + likeness(a, b))
            write_row(terminal, left->lines[i++], right->lines[j++], widths);
        else if (a && (!b || BEST(i, j) == BEST(i + 1, j)))
            write_row(terminal, left->lines[i++], NULL, widths);
        else
            write_row(terminal, NULL, right->lines[j++], widths);
    }
}

void side_by_side(struct terminal terminal, struct listing left, struct listing right,
                  uint32_t width)
{
    const struct side sides[] = {side_new(left), side_new(right)};
    long widths[] = {sides[0].width, sides[1].width};
    if (width > 0) {
        const long room = MAX((long)width - GUTTER, 2 * NARROWEST);
        widths[0] = MIN(widths[0], MAX(room / 2, room - widths[1]));
        widths[1] = room - widths[0];
    }
    write_rows(terminal, &sides[0], &sides[1], widths);
    g_strfreev(sides[0].lines);
    g_strfreev(sides[1].lines);
}
