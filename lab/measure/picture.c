/* A set of cells, shrunk to a picture that a report can carry. */
#include "lab/measure/comparison.h"

#include <math.h>

#include "reports/statistics.h"
#include "workloads/life.h"

enum { WIDEST = 160, TALLEST = 120, SAMPLE = 1 << 14 };
/* Escaping gliders would otherwise shrink everything else to a dot. */
static const double STRAY_SHARE = 0.05;

struct span {
    int64_t first, length;
};

static struct span span_of(const GArray *cells, int32_t (*coordinate)(uint64_t), int64_t room)
{
    const guint stride = cells->len / SAMPLE + 1, sampled = (cells->len - 1) / stride + 1;
    g_autofree double *places = g_new(double, sampled);
    double least = INFINITY, most = -INFINITY;
    for (guint i = 0; i < cells->len; i++) {
        const double place = places[i / stride] = coordinate(cells_data(cells)[i]);
        least = MIN(least, place);
        most = MAX(most, place);
    }
    if (most - least >= (double)room) {
        const double low = quantile(places, sampled, STRAY_SHARE),
                     high = quantile(places, sampled, 1 - STRAY_SHARE);
        least = MAX(least, floor(low - (high - low) / 4));
        most = MIN(most, ceil(high + (high - low) / 4));
    }
    return (struct span){(int64_t)least, (int64_t)(most - least) + 1};
}

static int64_t divide_up(int64_t number, int64_t divisor)
{
    return (number + divisor - 1) / divisor;
}

void picture_draw(GPtrArray *rows, const GArray *cells)
{
    if (cells->len == 0)
        return;
    const struct span across = span_of(cells, cell_x, WIDEST),
                      down = span_of(cells, cell_y, TALLEST);
    const int64_t scale = MAX(divide_up(across.length, WIDEST), divide_up(down.length, TALLEST));
    const int64_t width = divide_up(across.length, scale), height = divide_up(down.length, scale);

    g_autofree int64_t *counts = g_new0(int64_t, (size_t)(width * height));
    int64_t densest = 1;
    for (guint i = 0; i < cells->len; i++) {
        const int64_t x = cell_x(cells_data(cells)[i]) - across.first,
                      y = cell_y(cells_data(cells)[i]) - down.first;
        if (x < 0 || x >= across.length || y < 0 || y >= down.length)
            continue;
        const int64_t count = ++counts[y / scale * width + x / scale];
        densest = MAX(densest, count);
    }
    for (int64_t y = 0; y < height; y++) {
        char *row = g_strnfill((size_t)width, ' ');
        for (int64_t x = 0; x < width; x++)
            row[x] = " 123456789"[divide_up(9 * counts[y * width + x], densest)];
        g_ptr_array_add(rows, g_strchomp(row));
    }
}

void picture_add(struct trial *trial, const struct job *job)
{
    g_autoptr(GArray) cells = job->workload == &life_workload ? life_final_cells(job) : NULL;
    if (cells)
        picture_draw(trial->picture, cells);
}
