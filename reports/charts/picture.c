#include "reports/charts/canvas.h"
#include "reports/charts/charts.h"

enum { HEIGHT = 228, LARGEST_CELL = 12, DENSITIES = 9 };

static void write_density(GString *out, const GPtrArray *rows, int density)
{
    markup(out, "<path opacity=\"%.2f\" d=\"", 0.35 + 0.65 * density / DENSITIES);
    for (guint y = 0; y < rows->len; y++) {
        const char *row = rows->pdata[y];
        for (size_t x = 0; row[x]; x++)
            if (row[x] == '0' + density)
                g_string_append_printf(out, "M%zu %uh1v1h-1z", x, y);
    }
    markup(out, "\"/>\n");
}

static struct words population_of(const struct trial *trial)
{
    EACH (const struct result, result, trial->results)
        if (result->status == STATUS_OK && result_has(result, FIGURE_POPULATION))
            return words_printf("Population %s. ",
                                words_count(result->figures[FIGURE_POPULATION]).text);
    return (struct words){""};
}

void chart_picture(GString *out, const struct trial *trial)
{
    const GPtrArray *rows = trial->picture;
    double columns = 0;
    for (guint i = 0; i < rows->len; i++)
        columns = MAX(columns, (double)strlen(rows->pdata[i]));
    if (columns == 0)
        return;
    const double fitting =
        MIN((CANVAS_RIGHT - CANVAS_MARGIN) / columns, (double)HEIGHT / rows->len);
    const double cell = MIN(fitting, LARGEST_CELL);
    g_autofree char *subtitle = text_new("%sFar outliers are cropped.", population_of(trial).text);
    g_autofree char *title = text_new("%s: the last generation", trial->name);
    canvas_open(out, "picture", CANVAS_TOP + HEIGHT + 10, title, subtitle);
    markup(out, "<g class=\"s0\" transform=\"translate(%.1f %.1f) scale(%.4f)\">\n",
           (CANVAS_WIDTH - cell * columns) / 2, CANVAS_TOP - 2 + (HEIGHT - cell * rows->len) / 2,
           cell);
    for (int density = 1; density <= DENSITIES; density++)
        write_density(out, rows, density);
    markup(out, "</g>\n");
    canvas_close(out);
}
