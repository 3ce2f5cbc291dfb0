/* Time against memory, for the finalists of a search. */
#include <math.h>

#include "reports/charts/charts.h"
#include "reports/charts/plot.h"

static int by_bytes(const void *a, const void *b)
{
    const double one = (*(struct result *const *)a)->figures[FIGURE_TABLE_BYTES],
                 other = (*(struct result *const *)b)->figures[FIGURE_TABLE_BYTES];
    return (one > other) - (one < other);
}

/* Steps down to the least time that each amount of memory buys. */
static void add_frontier(struct plot *plot, GPtrArray *finalists)
{
    g_ptr_array_sort(finalists, by_bytes);
    plot_add_line(plot, NULL, 1);
    double least = NAN;
    EACH (const struct result, result, finalists) {
        plot_add_point(plot, result->figures[FIGURE_TABLE_BYTES], least);
        if (!result->texts[TEXT_PICK_FRAGILE])
            least = fmin(least, result->figures[FIGURE_NS_PER_UNIT]);
        plot_add_point(plot, result->figures[FIGURE_TABLE_BYTES], least);
    }
}

void chart_memory(GString *out, const struct trial *trial)
{
    g_auto(Plot) plot = plot_new("memory", scale_new(SCALE_LINEAR, words_bytes),
                                 scale_new(SCALE_LINEAR, words_time));
    g_autoptr(GPtrArray) finalists = g_ptr_array_new();
    for (guint i = 0; i < trial->results->len; i++) {
        struct result *result = trial->results->pdata[i];
        const double bytes = result->figures[FIGURE_TABLE_BYTES];
        if (!result->texts[TEXT_PICK_PLACE] || !isfinite(bytes))
            continue;
        g_ptr_array_add(finalists, result);
        plot_add_line(&plot, result->variant, i)->detail =
            words_printf("%.20s, %s", result->texts[TEXT_PICK_PLACE], words_bytes(bytes).text);
        plot_add_point(&plot, bytes, result->figures[FIGURE_NS_PER_UNIT]);
    }
    add_frontier(&plot, finalists);
    g_autofree char *subtitle =
        text_new("CPU time per %s, by peak memory. Lower left is better.", trial->unit);
    plot.title = "What does memory buy?";
    plot.subtitle = subtitle;
    plot_write(out, &plot);
}
