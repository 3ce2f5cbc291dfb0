#include "reports/generation_times.h"

#include <gsl/gsl_statistics.h>

#include "reports/statistics.h"

static void record_worst_of_spans(struct result *result, const double *times, size_t count)
{
    const size_t spans = MIN(count, GENERATION_POINTS);
    for (size_t span = 0; span < spans; span++) {
        const size_t from = span * count / spans, to = (span + 1) * count / spans;
        const size_t worst = from + gsl_stats_max_index(times + from, 1, to - from);
        series_add(result, SERIES_GENERATIONS, (double)worst + 1);
        series_add(result, SERIES_GENERATION_NS, times[worst]);
    }
}

/* A user's table may grow all the time; the last place is then kept for the worst generation. */
static void record_growth(struct result *result, const struct generation *generations, size_t count,
                          size_t worst)
{
    const GArray *grew = result->series[SERIES_GROWTH_GENERATIONS];
    for (size_t i = 0; i < count; i++)
        if (generations[i].grew && (grew->len + 1 < GENERATION_POINTS || i == worst))
            series_add(result, SERIES_GROWTH_GENERATIONS, (double)i + 1);
}

void generations_record(struct result *result, const struct generation *generations, size_t count)
{
    g_autofree double *times = g_new(double, count);
    for (size_t i = 0; i < count; i++)
        times[i] = generations[i].ns;
    const size_t worst = gsl_stats_max_index(times, 1, count);
    result->figures[FIGURE_GENERATION_MEDIAN] = quantile(times, count, 0.5);
    result->figures[FIGURE_GENERATION_P99] = quantile(times, count, 0.99);
    result->figures[FIGURE_GENERATION_WORST] = times[worst];
    result->figures[FIGURE_GENERATION_WORST_AT] = (double)worst + 1;
    record_worst_of_spans(result, times, count);
    record_growth(result, generations, count, worst);
}

bool generations_worst_grew(const struct result *result)
{
    for (guint i = 0; i < result->series[SERIES_GROWTH_GENERATIONS]->len; i++)
        if (series_data(result, SERIES_GROWTH_GENERATIONS)[i] ==
            result->figures[FIGURE_GENERATION_WORST_AT])
            return true;
    return false;
}
