#include "life/cells.h"

#include <xxhash.h>

#include "life/error.h"

const uint64_t neighbour_steps[NEIGHBOURS] = {
    -CELL_DX - CELL_DY, -CELL_DX, -CELL_DX + CELL_DY, -CELL_DY, CELL_DY,
    CELL_DX - CELL_DY,  CELL_DX,  CELL_DX + CELL_DY,
};

GArray *cells_new(void)
{
    return g_array_new(false, false, sizeof(uint64_t));
}

void cells_add(GArray *cells, uint64_t cell)
{
    g_array_append_vals(cells, &cell, 1);
}

const uint64_t *cells_data(const GArray *cells)
{
    return (const uint64_t *)cells->data;
}

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

static void sort_by_digit(const uint64_t *from, uint64_t *to, size_t count, uint32_t shift)
{
    size_t starts[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(from[i] >> shift) % DIGITS + 1]++;
    for (size_t digit = 1; digit < DIGITS; digit++)
        starts[digit] += starts[digit - 1];
    for (size_t i = 0; i < count; i++)
        to[starts[(from[i] >> shift) % DIGITS]++] = from[i];
}

/* A radix sort, so that loading is linear. It skips the digits that all cells share. */
static void sort(uint64_t *cells, size_t count)
{
    uint64_t varying = 0;
    for (size_t i = 1; i < count; i++)
        varying |= cells[i] ^ cells[0];
    g_autofree uint64_t *spare = g_new(uint64_t, count);
    uint64_t *from = cells;
    for (uint32_t shift = 0; shift < 64; shift += DIGIT_BITS) {
        if ((varying >> shift) % DIGITS == 0)
            continue;
        uint64_t *to = from == cells ? spare : cells;
        sort_by_digit(from, to, count, shift);
        from = to;
    }
    if (from != cells)
        memcpy(cells, from, count * sizeof *cells);
}

void cells_normalise(GArray *cells)
{
    uint64_t *sorted = (uint64_t *)cells->data;
    sort(sorted, cells->len);
    guint kept = 0;
    for (guint i = 0; i < cells->len; i++)
        if (kept == 0 || sorted[i] != sorted[kept - 1])
            sorted[kept++] = sorted[i];
    g_array_set_size(cells, kept);
}

struct box cells_box(const GArray *cells)
{
    if (cells->len == 0)
        return (struct box){0};
    int64_t left = INT32_MAX, top = INT32_MAX, right = INT32_MIN, bottom = INT32_MIN;
    for (guint i = 0; i < cells->len; i++) {
        const int64_t x = cell_x(cells_data(cells)[i]), y = cell_y(cells_data(cells)[i]);
        left = MIN(left, x);
        right = MAX(right, x);
        top = MIN(top, y);
        bottom = MAX(bottom, y);
    }
    return (struct box){left, top, right - left + 1, bottom - top + 1};
}

uint64_t cells_digest(const GArray *cells)
{
    uint64_t digest = 0;
    for (guint i = 0; i < cells->len; i++)
        digest += XXH3_64bits(&cells_data(cells)[i], sizeof(uint64_t));
    return digest;
}

bool cells_safe_generations(const GArray *cells, uint64_t *generations, GError **error)
{
    const struct box box = cells_box(cells);
    const int64_t before = MIN(box.left, box.top) - INT32_MIN;
    const int64_t after = CELL_OFFSET - MAX(box.left + box.width, box.top + box.height);
    *generations = (uint64_t)MIN(before, after);
    return *generations > 0 ||
           life_fail(error, "the pattern has reached the edge of the plane, where x and y run "
                            "from -2147483648 to 2147483647; move it inwards or use fewer --gens");
}
