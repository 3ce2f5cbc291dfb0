/* Charts with a row for each variant: ratios with intervals, and bars. */
#include <math.h>

#include "reports/charts/canvas.h"
#include "reports/charts/charts.h"
#include "reports/charts/plot.h"
#include "reports/tally.h"

enum {
    ROW = 19,
    HEADING = 24,
    FOOT = 34,
    WIDEST_NAME = 185,
    VALUE_WIDTH = 84,
    MOST_SHARED_ROWS = 14
};

struct layout {
    double left, right, pitch;
};

static struct layout layout_for(const GPtrArray *trials)
{
    double widest = 0;
    EACH (const struct trial, trial, trials) {
        const GPtrArray *results = trial->results;
        for (guint j = 0; j < results->len; j++)
            widest =
                MAX(widest, canvas_width_of(((const struct result *)results->pdata[j])->variant));
    }
    /* Long names get a line of their own. */
    const bool stacked = widest > WIDEST_NAME;
    return (struct layout){.left = CANVAS_MARGIN + 16 + (stacked ? 0 : widest),
                           .right = CANVAS_RIGHT - VALUE_WIDTH,
                           .pitch = stacked ? ROW + 13 : ROW};
}

/* Returns the height at which the row's mark goes. */
static double write_row_texts(GString *out, struct layout layout, double top, const char *name,
                              const char *value, const char *class)
{
    const double y = top + layout.pitch - ROW / 2.0;
    canvas_text(out, CANVAS_MARGIN, top + 13, "ink halo", CANVAS_RIGHT - CANVAS_MARGIN, name);
    canvas_text(out, CANVAS_RIGHT, y + 4, words_printf("end %s", class).text, CANVAS_WIDTH, value);
    return y;
}

static int by_ratio(const void *a, const void *b)
{
    const struct result *one = *(struct result *const *)a, *other = *(struct result *const *)b;
    const double first = fmin(one->figures[FIGURE_RATIO], INFINITY),
                 second = fmin(other->figures[FIGURE_RATIO], INFINITY);
    return (first > second) - (first < second);
}

GPtrArray *results_by_ratio(const struct trial *trial)
{
    GPtrArray *results = g_ptr_array_new();
    g_ptr_array_extend(results, trial->results, NULL, NULL);
    g_ptr_array_sort(results, by_ratio);
    return results;
}

static bool has_ratios(const struct trial *trial)
{
    for (guint i = 1; i < trial->results->len; i++)
        if (result_has(trial->results->pdata[i], FIGURE_RATIO))
            return true;
    return false;
}

static void write_ratio_row(GString *out, const struct scale *scale, struct layout layout,
                            double top, const struct trial *trial, const struct result *result)
{
    const double *figures = result->figures;
    const enum standing standing = standing_of(trial, result);
    const double y = write_row_texts(out, layout, top, result->variant, words_verdict(result).text,
                                     standing_names[standing]);
    if (!scale_can_show(scale, figures[FIGURE_RATIO]))
        return;
    const double x = scale_place(scale, figures[FIGURE_RATIO]);
    markup(out, "<g class=\"%s\"><title>%s %s</title>", standing_names[standing], result->variant,
           words_ratio(result).text);
    markup(out, "<rect class=\"band\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"11\"/>",
           MIN(x, scale_place(scale, 1)), y - 5.5, fabs(x - scale_place(scale, 1)));
    if (result_has(result, FIGURE_RATIO_LOW) && result_has(result, FIGURE_RATIO_HIGH))
        canvas_line(out, scale_place(scale, figures[FIGURE_RATIO_LOW]), y,
                    scale_place(scale, figures[FIGURE_RATIO_HIGH]), y, "thick");
    markup(out, "<circle class=\"%s\" cx=\"%.1f\" cy=\"%.1f\" r=\"3.5\"/></g>\n",
           standing == STANDING_INCONCLUSIVE ? "hollow" : "", x, y);
}

static double write_ratio_group(GString *out, const struct scale *scale, struct layout layout,
                                double top, const struct trial *trial)
{
    const double bottom = top + layout.pitch * trial->results->len;
    const struct ticks ticks = scale_ticks(scale, 66);
    for (size_t i = 0; i < ticks.count; i++)
        canvas_line(out, scale_place(scale, ticks.values[i]), top,
                    scale_place(scale, ticks.values[i]), bottom,
                    ticks.values[i] == 1 ? "soft" : "rule");
    g_autoptr(GPtrArray) results = results_by_ratio(trial);
    for (guint i = 0; i < results->len; i++)
        write_ratio_row(out, scale, layout, top + i * layout.pitch, trial, results->pdata[i]);
    return bottom;
}

static void write_ratios(GString *out, const GPtrArray *trials)
{
    const struct layout layout = layout_for(trials);
    const bool is_grouped = trials->len > 1;
    struct scale scale = scale_of_ratios();
    double height = CANVAS_TOP + FOOT, y = CANVAS_TOP - 4;
    EACH (const struct trial, trial, trials) {
        const GPtrArray *results = trial->results;
        height += is_grouped * HEADING + results->len * layout.pitch;
        for (guint j = 0; j < results->len; j++)
            for (enum figure figure = FIGURE_RATIO; figure <= FIGURE_RATIO_HIGH; figure++)
                scale_include(&scale, ((const struct result *)results->pdata[j])->figures[figure]);
    }
    scale_fit(&scale, layout.left, layout.right);

    g_autofree char *title = is_grouped ? g_strdup("How large is the difference?")
                                        : text_new("%s: how large is the difference?",
                                                   ((const struct trial *)trials->pdata[0])->name);
    canvas_open(out, "ratios", height, title,
                "Time over the baseline's, with its interval. A hollow dot is undecided.");
    EACH (const struct trial, trial, trials) {
        if (is_grouped)
            canvas_text(out, CANVAS_MARGIN, y + HEADING - 5, "ink bold",
                        CANVAS_RIGHT - CANVAS_MARGIN, trial->name);
        y = write_ratio_group(out, &scale, layout, y + is_grouped * HEADING, trial);
    }
    const struct ticks ticks = scale_ticks(&scale, 66);
    for (size_t i = 0; i < ticks.count; i++)
        canvas_text(out, scale_place(&scale, ticks.values[i]), y + 18, "small middle", CANVAS_WIDTH,
                    scale_label(&scale, ticks.values[i]).text);
    canvas_close(out);
}

/* Small trials share a chart and its axis. */
void chart_ratios(GString *out, const struct experiment *experiment)
{
    g_autoptr(GPtrArray) shared = g_ptr_array_new();
    guint rows = 0;
    EACH (struct trial, trial, experiment->trials) {
        if (!has_ratios(trial))
            continue;
        if (rows > 0 && rows + trial->results->len > MOST_SHARED_ROWS) {
            write_ratios(out, shared);
            g_ptr_array_set_size(shared, 0);
            rows = 0;
        }
        g_ptr_array_add(shared, trial);
        rows += trial->results->len;
    }
    if (rows > 0)
        write_ratios(out, shared);
}

struct bars {
    const char *title, *subtitle;
    enum figure length, mark; /* the mark is FIGURE_COUNT if there is none */
    struct words (*words)(double);
};

static const struct bars BARS[] = {
    {"how many slots do the keys reach?",
     "More is better. The tick is what a random function would reach.", FIGURE_QUALITY_OCCUPIED,
     FIGURE_QUALITY_EXPECTED, words_count},
    {"how long does one run take?",
     "CPU time. Without paired rounds, small differences mean nothing.", FIGURE_CPU_MEDIAN,
     FIGURE_COUNT, words_time},
};

static void write_bars(GString *out, const struct trial *trial, const struct bars *bars)
{
    struct scale scale = scale_new(SCALE_LINEAR, bars->words);
    EACH (const struct result, result, trial->results) {
        const double *figures = result->figures;
        scale_include(&scale, figures[bars->length]);
        scale_include(&scale, bars->mark < FIGURE_COUNT ? figures[bars->mark] : 0);
    }
    if (scale.high == 0)
        return;
    const struct layout layout = layout_for(&(GPtrArray){(void *[]){(void *)trial}, 1});
    scale_fit(&scale, layout.left, layout.right);
    g_autofree char *title = text_new("%s: %s", trial->name, bars->title);
    canvas_open(out, "bars", CANVAS_TOP + trial->results->len * layout.pitch + CANVAS_MARGIN, title,
                bars->subtitle);
    for (guint i = 0; i < trial->results->len; i++) {
        const struct result *result = trial->results->pdata[i];
        const double value = result->figures[bars->length];
        const struct words words =
            result->status == STATUS_OK ? bars->words(value) : words_verdict(result);
        const double y = write_row_texts(out, layout, CANVAS_TOP + i * layout.pitch,
                                         result->variant, words.text, "");
        markup(out, "<rect class=\"s0\" x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"10\"/>\n",
               layout.left, y - 5, scale_place(&scale, value) - layout.left);
        if (bars->mark < FIGURE_COUNT && result_has(result, bars->mark)) {
            const double x = scale_place(&scale, result->figures[bars->mark]);
            canvas_line(out, x, y - 8, x, y + 8, "ink thick");
        }
    }
    canvas_close(out);
}

void chart_bars(GString *out, const struct trial *trial)
{
    if (trial->results->len > 1 && !has_ratios(trial))
        for (size_t i = 0; i < G_N_ELEMENTS(BARS); i++)
            write_bars(out, trial, &BARS[i]);
}
