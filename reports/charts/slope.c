#include <math.h>

#include "reports/charts/charts.h"
#include "reports/charts/plot.h"
#include "reports/transfer.h"

/* With more variants than can all be named, the best few at each end are. */
enum { MOST_STATIONS = 4, MOST_NAMED = 16, NAMED_AT_EACH_END = 4 };

/* Ratios can be joined only where they are against the same baseline. */
static GPtrArray *stations_of(const struct experiment *experiment, const struct trial *target)
{
    GPtrArray *trials = g_ptr_array_new();
    for (guint i = 0; i < experiment->trials->len; i++) {
        struct trial *trial = experiment->trials->pdata[i];
        if (g_str_equal(trial_baseline(trial)->variant, trial_baseline(target)->variant))
            g_ptr_array_add(trials, trial);
        if (trial == target)
            break;
    }
    if (trials->len > MOST_STATIONS)
        g_ptr_array_remove_range(trials, 1, trials->len - 2);
    return trials;
}

static bool is_among_best(const GPtrArray *ranked, const struct result *result)
{
    guint rank;
    return g_ptr_array_find((GPtrArray *)ranked, result, &rank) && rank < NAMED_AT_EACH_END;
}

static struct words outcome_of(const struct result *from, const struct result *to)
{
    if (!verdict_differs(to->verdict) && to->status == STATUS_OK)
        return words_verdict(to);
    const enum transfer transfer = transfer_between(from, to);
    if (transfer == TRANSFER_INCONCLUSIVE || to->status != STATUS_OK)
        return words_verdict(to);
    return words_printf("%s: %s", words_verdict(to).text, transfer_names[transfer]);
}

static guint add_lines(struct plot *plot, const GPtrArray *trials)
{
    const struct trial *first = trials->pdata[0], *last = trials->pdata[trials->len - 1];
    g_autoptr(GPtrArray) first_ranks = results_by_ratio(first), last_ranks = results_by_ratio(last);
    guint joined = 0;
    for (guint i = 0; i < last->results->len; i++) {
        const struct result *to = last->results->pdata[i], *from = trial_result(first, to->variant);
        if (!from)
            continue;
        const bool is_named = i == 0 || last->results->len <= MOST_NAMED ||
                              is_among_best(first_ranks, from) || is_among_best(last_ranks, to);
        struct line *line = plot_add_line(plot, is_named ? to->variant : NULL, i);
        line->detail = outcome_of(from, to);
        for (guint j = 0; j < trials->len; j++) {
            const struct result *result = trial_result(trials->pdata[j], to->variant);
            if (result)
                plot_add_point(plot, j,
                               result->status == STATUS_PATHOLOGICAL
                                   ? INFINITY
                                   : result->figures[FIGURE_RATIO]);
        }
        joined += i > 0 && line->points->len > 1;
    }
    return joined;
}

void chart_slope(GString *out, const struct experiment *experiment)
{
    const struct trial *target = transfer_target(experiment);
    g_autoptr(GPtrArray) trials = target ? stations_of(experiment, target) : NULL;
    if (!trials || trials->len < 2)
        return;
    g_auto(Plot) plot = plot_new("slope", scale_new(SCALE_LINEAR, words_count), scale_of_ratios());
    EACH (const struct trial, trial, trials)
        g_array_append_vals(plot.stations, &(struct station){trial->name, trial->where}, 1);
    plot.low_is_up = true;
    const guint joined = add_lines(&plot, trials);
    g_autofree char *title = text_new("Does the difference survive %s?", target->where);
    plot.title = title;
    plot.subtitle = target->results->len > MOST_NAMED
                        ? "Where lines cross, ranks invert. The best at each end are named."
                        : "Speed against the baseline. Where lines cross, ranks invert.";
    if (joined > 0 && result_has(trial_baseline(target), FIGURE_RATIO))
        plot_write(out, &plot);
}
