/* Patterns as text that keeps their position and rule. */
#include "life/patterns/pattern.h"

#include <inttypes.h>

#include "life/error.h"

enum { RLE_COLUMNS = 70 };

/* Keys with y in the high half, counted from the corner of the box, so that they sort as rows. */
static GArray *in_reading_order(const GArray *cells, struct box box)
{
    GArray *places = g_array_sized_new(false, false, sizeof(uint64_t), cells->len);
    for (guint i = 0; i < cells->len; i++) {
        const uint64_t cell = cells_data(cells)[i];
        cells_add(places,
                  (uint64_t)(cell_y(cell) - box.top) << 32 | (uint64_t)(cell_x(cell) - box.left));
    }
    cells_normalise(places);
    return places;
}

/* The way from the end of one run of live cells to the end of the next. */
struct stroke {
    uint64_t rows, dead, alive;
};

struct walk {
    const GArray *places;
    guint next;
    uint64_t row, column;
};

static bool next_stroke(struct walk *walk, struct stroke *stroke)
{
    const uint64_t *places = cells_data(walk->places);
    if (walk->next == walk->places->len)
        return false;
    const uint64_t first = places[walk->next], row = first >> 32, column = (uint32_t)first;
    *stroke = (struct stroke){row - walk->row, row > walk->row ? column : column - walk->column, 0};
    while (walk->next < walk->places->len && places[walk->next] == first + stroke->alive &&
           places[walk->next] >> 32 == row) {
        walk->next++;
        stroke->alive++;
    }
    walk->row = row;
    walk->column = column + stroke->alive;
    return true;
}

static void append_run(GString *text, size_t *line_start, uint64_t count, char tag)
{
    if (count == 0)
        return;
    char run[24] = {tag};
    if (count > 1)
        g_snprintf(run, sizeof run, "%" PRIu64 "%c", count, tag);
    if (text->len - *line_start + strlen(run) > RLE_COLUMNS)
        *line_start = g_string_append_c(text, '\n')->len;
    g_string_append(text, run);
}

GString *write_rle(const GArray *cells, struct rule rule)
{
    const struct box box = cells_box(cells);
    g_autoptr(GArray) places = in_reading_order(cells, box);
    g_autofree char *rule_text = rule_format(rule);
    GString *text = g_string_new(NULL);
    g_string_printf(
        text, "#CXRLE Pos=%" PRId64 ",%" PRId64 "\nx = %" PRId64 ", y = %" PRId64 ", rule = %s\n",
        box.left, box.top, box.width, box.height, rule_text);
    size_t line_start = text->len;
    struct stroke stroke;
    for (struct walk walk = {.places = places}; next_stroke(&walk, &stroke);) {
        append_run(text, &line_start, stroke.rows, '$');
        append_run(text, &line_start, stroke.dead, 'b');
        append_run(text, &line_start, stroke.alive, 'o');
    }
    append_run(text, &line_start, 1, '!');
    return g_string_append_c(text, '\n');
}

static void append_copies(GString *text, uint64_t count, const char *piece)
{
    for (uint64_t i = 0; i < count; i++)
        g_string_append(text, piece);
}

static uint64_t picture_bytes(const GArray *places)
{
    uint64_t bytes = 0;
    struct stroke stroke;
    for (struct walk walk = {.places = places}; next_stroke(&walk, &stroke);)
        bytes += 2 * stroke.rows + stroke.dead + stroke.alive;
    return bytes;
}

GString *write_plaintext(const GArray *cells, struct rule rule, uint64_t max_bytes, GError **error)
{
    const struct box box = cells_box(cells);
    g_autoptr(GArray) places = in_reading_order(cells, box);
    if (picture_bytes(places) > max_bytes) {
        g_autofree char *size = g_format_size_full(max_bytes, G_FORMAT_SIZE_IEC_UNITS);
        g_set_error(error, LIFE_ERROR, 0,
                    "a picture of %" PRId64 " by %" PRId64 " cells passes the limit of %s; save "
                    "as .rle, or raise --max-file-size",
                    box.width, box.height, size);
        return NULL;
    }
    g_autofree char *rule_text = rule_format(rule);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "!Rule: %s\n!Position: %" PRId64 " %" PRId64 "\n", rule_text, box.left,
                    box.top);
    struct stroke stroke;
    for (struct walk walk = {.places = places}; next_stroke(&walk, &stroke);) {
        if (stroke.rows > 0) { /* some programs skip an empty line, so an empty row gets a dot */
            g_string_append_c(text, '\n');
            append_copies(text, stroke.rows - 1, ".\n");
        }
        append_copies(text, stroke.dead, ".");
        append_copies(text, stroke.alive, "O");
    }
    return g_string_append(text, cells->len > 0 ? "\n" : ".\n");
}
