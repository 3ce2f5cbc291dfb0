/* Time against size, and the distributions of probes and of generations' times. */
#include <math.h>

#include "reports/charts/charts.h"
#include "reports/charts/plot.h"

enum { MOST_NAMED = 8, MOST_DENSE_LINES = 4 };

/* The sizes of one sweep are named alike: table/1000, table/8000. */
static bool are_in_one_sweep(const struct trial *one, const struct trial *other)
{
    const char *end = strrchr(one->name, '/');
    return end && one->entries > 0 && other->entries > 0 &&
           g_str_equal(one->workload, other->workload) &&
           strncmp(one->name, other->name, (size_t)(end - one->name) + 1) == 0;
}

static int by_entries(const void *a, const void *b)
{
    const struct trial *one = *(struct trial *const *)a, *other = *(struct trial *const *)b;
    return (one->entries > other->entries) - (one->entries < other->entries);
}

/* By size; empty unless the sizes all differ. */
static GPtrArray *sweep_of(const struct experiment *experiment, const struct trial *trial)
{
    GPtrArray *sweep = g_ptr_array_new();
    for (guint i = 0; i < experiment->trials->len; i++)
        if (are_in_one_sweep(trial, experiment->trials->pdata[i]))
            g_ptr_array_add(sweep, experiment->trials->pdata[i]);
    g_ptr_array_sort(sweep, by_entries);
    for (guint i = 1; i < sweep->len; i++)
        if (by_entries(&sweep->pdata[i - 1], &sweep->pdata[i]) == 0)
            g_ptr_array_set_size(sweep, 0);
    return sweep;
}

static void write_sweep(GString *out, const GPtrArray *sweep)
{
    const struct trial *first = sweep->pdata[0], *last = sweep->pdata[sweep->len - 1];
    g_auto(Plot) plot =
        plot_new("sizes", scale_new(SCALE_LOG, words_about), scale_new(SCALE_LOG, words_time));
    g_autoptr(GPtrArray) ranked = results_by_ratio(last);
    for (guint i = 0; i < last->results->len; i++) {
        const struct result *variant = last->results->pdata[i];
        guint rank;
        g_ptr_array_find(ranked, variant, &rank);
        plot_add_line(&plot, i == 0 || rank < MOST_NAMED ? variant->variant : NULL, i);
        for (guint j = 0; j < sweep->len; j++) {
            const struct trial *trial = sweep->pdata[j];
            const struct result *result = trial_result(trial, variant->variant);
            if (result)
                plot_add_point(&plot, (double)trial->entries, result->figures[FIGURE_NS_PER_UNIT]);
        }
    }
    g_autofree char *name =
        g_strndup(first->name, (size_t)(strrchr(first->name, '/') - first->name));
    g_autofree char *title = text_new("%s: what does size cost?", name);
    g_autofree char *subtitle =
        text_new("CPU time per %s, by entries in the table. Lower is better.", first->unit);
    plot.title = title;
    plot.subtitle = subtitle;
    plot_write(out, &plot);
}

void chart_sizes(GString *out, const struct experiment *experiment)
{
    for (guint i = 0; i < experiment->trials->len; i++) {
        g_autoptr(GPtrArray) sweep = sweep_of(experiment, experiment->trials->pdata[i]);
        if (sweep->len > 1 && sweep->pdata[0] == experiment->trials->pdata[i])
            write_sweep(out, sweep);
    }
}

static struct words percent_words(double share)
{
    const int decimals = (int)CLAMP(ceil(-log10(100 * share) - 1e-9), 0, 12);
    return words_printf("%.*f%%", decimals, 100 * share);
}

static guint pairs_in(const struct result *result, enum series x, enum series y)
{
    return MIN(result->series[x]->len, result->series[y]->len);
}

static bool probe_alike(const struct result *one, const struct result *other)
{
    for (enum series series = SERIES_PROBE_LIMITS; series <= SERIES_PROBE_OPERATIONS; series++) {
        const guint length = one->series[series]->len;
        if (length == 0 || length != other->series[series]->len ||
            memcmp(one->series[series]->data, other->series[series]->data,
                   length * sizeof(double)) != 0)
            return false;
    }
    return true;
}

/* How many others probe exactly as this one does; -1 if it is not the first of them. */
static int twins_of(const struct trial *trial, guint index)
{
    int twins = 0;
    for (guint i = 0; i < trial->results->len; i++) {
        if (i == index || !probe_alike(trial->results->pdata[index], trial->results->pdata[i]))
            continue;
        if (i < index)
            return -1;
        twins++;
    }
    return twins;
}

static void add_probe_tail(struct plot *plot, const struct result *result)
{
    const guint bins = pairs_in(result, SERIES_PROBE_LIMITS, SERIES_PROBE_OPERATIONS);
    const double *limits = series_data(result, SERIES_PROBE_LIMITS),
                 *operations = series_data(result, SERIES_PROBE_OPERATIONS);
    double total = 0, shorter = 0;
    for (guint i = 0; i < bins; i++)
        total += operations[i];
    for (guint i = 0; i < bins; i++) {
        plot_add_point(plot, i ? limits[i - 1] + 1 : 1, 1 - shorter / total);
        shorter += operations[i];
    }
}

void chart_probes(GString *out, const struct trial *trial)
{
    g_auto(Plot) plot =
        plot_new("probes", scale_new(SCALE_LOG, words_count), scale_new(SCALE_LOG, percent_words));
    for (guint i = 0; i < trial->results->len; i++) {
        const struct result *result = trial->results->pdata[i];
        const int twins = twins_of(trial, i);
        if (twins < 0 || result->series[SERIES_PROBE_LIMITS]->len == 0)
            continue;
        struct line *line =
            plot_add_line(&plot, plot.lines->len < MOST_NAMED ? result->variant : NULL, i);
        if (twins > 0)
            line->detail = words_printf("and %d alike", twins);
        add_probe_tail(&plot, result);
    }
    g_autofree char *title = text_new("%s: how many probes are needed?", trial->name);
    plot.title = title;
    plot.subtitle = "The share of operations that took at least so many probes.";
    plot_write(out, &plot);
}

void chart_generations(GString *out, const struct trial *trial)
{
    g_auto(Plot) plot = plot_new("generations", scale_new(SCALE_LINEAR, words_about),
                                 scale_new(SCALE_LOG, words_time));
    g_autoptr(GPtrArray) ranked = results_by_ratio(trial);
    const struct result *baseline = trial_baseline(trial);
    for (guint i = 0; i < trial->results->len; i++) {
        const struct result *result = trial->results->pdata[i];
        guint rank;
        g_ptr_array_find(ranked, result, &rank);
        if (i > 0 && rank >= MOST_DENSE_LINES - 1)
            continue;
        struct line *line = plot_add_line(&plot, result->variant, i);
        if (result_has(result, FIGURE_GENERATION_P99))
            line->detail =
                words_printf("p99 %s", words_time(result->figures[FIGURE_GENERATION_P99]).text);
        for (guint j = 0; j < pairs_in(result, SERIES_GENERATIONS, SERIES_GENERATION_NS); j++)
            plot_add_point(&plot, series_data(result, SERIES_GENERATIONS)[j],
                           series_data(result, SERIES_GENERATION_NS)[j]);
    }
    const GArray *growths = baseline->series[SERIES_GROWTH_GENERATIONS];
    g_array_append_vals(plot.events, growths->data, growths->len);
    g_autofree char *title = text_new("%s: how long is each generation?", trial->name);
    plot.title = title;
    plot.subtitle = growths->len ? "Each span's slowest. At a triangle, the baseline's table grew."
                                 : "The slowest of each span of generations.";
    plot.is_dense = true;
    plot_write(out, &plot);
}
