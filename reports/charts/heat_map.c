#include <math.h>

#include "reports/charts/canvas.h"
#include "reports/charts/charts.h"

enum { ROW = 24, HEADING = 20, NAME_WIDTH = 92, MOST_HASHES = 64, MOST_TABLES = 8 };
/* A factor this large has the deepest colour, under which text can still be read. */
static const double DEEPEST_FACTOR = 4, DEEPEST_OPACITY = 0.6;

static GPtrArray *values_of(const struct trial *trial, const char *axis)
{
    GPtrArray *values = g_ptr_array_new();
    for (guint i = 0; i < trial->results->len; i++) {
        const char *value =
            pairs_value(((const struct result *)trial->results->pdata[i])->axes, axis);
        if (value && !g_ptr_array_find_with_equal_func(values, value, g_str_equal, NULL))
            g_ptr_array_add(values, (void *)value);
    }
    return values;
}

static const struct result *best_with(const GPtrArray *ranked, const char *hash, const char *table)
{
    EACH (const struct result, result, ranked)
        if (g_strcmp0(pairs_value(result->axes, "hash"), hash) == 0 &&
            g_strcmp0(pairs_value(result->axes, "table"), table) == 0)
            return result;
    return NULL;
}

static struct words cell_words(const struct result *result)
{
    if (result->status != STATUS_OK)
        return words_printf("%s", result->status == STATUS_FAILED ? "failed" : "stopped");
    if (result->verdict == VERDICT_BASELINE)
        return words_verdict(result);
    return words_printf("%s%s", words_number(result->figures[FIGURE_RATIO]).text,
                        result->verdict == VERDICT_INCONCLUSIVE ? "?" : "");
}

static void write_cell(GString *out, double x, double y, double width, const struct result *result)
{
    const double ratio = result->status == STATUS_OK ? result->figures[FIGURE_RATIO] : INFINITY;
    const bool differs = ratio > 0 && ratio != 1 && result->verdict != VERDICT_SAME;
    const double depth = differs ? sqrt(fmin(fabs(log(ratio)) / log(DEEPEST_FACTOR), 1)) : 0.15;
    const char *direction = ratio < 1 ? "faster" : "slower";
    markup(out,
           "<rect class=\"%s\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%d\" rx=\"3\" "
           "opacity=\"%.2f\"><title>%s: %s</title></rect>",
           differs ? direction : "soft", x + 1, y + 1, width - 2, ROW - 2, depth * DEEPEST_OPACITY,
           result->variant, words_verdict(result).text);
    canvas_text(out, x + width / 2, y + 16, "middle ink", width, cell_words(result).text);
}

void chart_heat_map(GString *out, const struct trial *trial)
{
    g_autoptr(GPtrArray) hashes = values_of(trial, "hash"), tables = values_of(trial, "table");
    g_autoptr(GPtrArray) ranked = results_by_ratio(trial);
    if (hashes->len < 2 || hashes->len > MOST_HASHES || tables->len < 2 ||
        tables->len > MOST_TABLES || 2 * ranked->len <= hashes->len * tables->len ||
        !result_has(ranked->pdata[0], FIGURE_RATIO) ||
        !result_has(ranked->pdata[0], FIGURE_TABLE_BYTES))
        return;
    const double left = CANVAS_MARGIN + NAME_WIDTH, top = CANVAS_TOP + HEADING;
    const double width = (CANVAS_RIGHT - left) / tables->len;
    g_autofree char *title = text_new("%s: which hash suits which table?", trial->name);
    canvas_open(out, "heat-map", top + hashes->len * ROW + CANVAS_MARGIN, title,
                ranked->len > hashes->len * tables->len
                    ? "Each pair's best time over the baseline's; ? is undecided."
                    : "Time over the baseline's. Below 1 is faster; ? is undecided.");
    for (guint i = 0; i < tables->len; i++)
        canvas_text(out, left + (i + 0.5) * width, top - 7, "middle ink", width, tables->pdata[i]);
    for (guint i = 0; i < hashes->len; i++) {
        canvas_text(out, CANVAS_MARGIN, top + i * ROW + 16, "ink", NAME_WIDTH - 6,
                    hashes->pdata[i]);
        for (guint j = 0; j < tables->len; j++) {
            const struct result *result = best_with(ranked, hashes->pdata[i], tables->pdata[j]);
            if (result)
                write_cell(out, left + j * width, top + i * ROW, width, result);
        }
    }
    canvas_close(out);
}
