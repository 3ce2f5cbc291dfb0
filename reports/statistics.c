#include "reports/statistics.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort.h>
#include <gsl/gsl_statistics.h>
#include <math.h>

double quantile(const double *values, size_t count, double fraction)
{
    if (count == 0)
        return NAN;
    g_autofree double *sorted = g_memdup2(values, count * sizeof *values);
    gsl_sort(sorted, 1, count);
    return gsl_stats_quantile_from_sorted_data(sorted, 1, count, fraction);
}

/* The largest k with 2 P(Binomial(rounds, 1/2) < k) <= alpha; 0 if there is none. */
static size_t interval_rank(size_t rounds, double alpha)
{
    size_t k = 0;
    while (k < rounds / 2 && 2 * gsl_cdf_binomial_P((unsigned)k, 0.5, (unsigned)rounds) <= alpha)
        k++;
    return k;
}

bool interval_exists(size_t rounds, double alpha)
{
    return interval_rank(rounds, alpha) > 0;
}

struct ratio median_ratio(const double *ratios, size_t rounds, double alpha)
{
    if (rounds == 0)
        return (struct ratio){NAN, NAN, NAN};
    g_autofree double *logs = g_new(double, rounds);
    for (size_t i = 0; i < rounds; i++)
        logs[i] = log(ratios[i]);
    gsl_sort(logs, 1, rounds);
    const size_t k = interval_rank(rounds, alpha);
    return (struct ratio){
        .estimate = exp(gsl_stats_median_from_sorted_data(logs, 1, rounds)),
        .low = k ? exp(logs[k - 1]) : NAN,
        .high = k ? exp(logs[rounds - k]) : NAN,
    };
}

enum verdict verdict_of(struct ratio ratio, double negligible)
{
    if (ratio.low > 1 && ratio.estimate > negligible)
        return VERDICT_SLOWER;
    if (ratio.high < 1 && ratio.estimate < 1 / negligible)
        return VERDICT_FASTER;
    if (ratio.low > 1 / negligible && ratio.high < negligible)
        return VERDICT_SAME;
    return VERDICT_INCONCLUSIVE;
}

void result_set_threshold(struct result *result, double percent)
{
    result->figures[FIGURE_THRESHOLD] = percent > 0 ? percent : USUAL_THRESHOLD;
}

double negligible_ratio(const struct result *result)
{
    const double percent = result->figures[FIGURE_THRESHOLD];
    return 1 + (percent > 0 ? percent : USUAL_THRESHOLD) / 100;
}

void result_summarise(struct result *result, uint64_t work, size_t rounds)
{
    double *figures = result->figures;
    figures[FIGURE_ROUNDS] = result->series[SERIES_CPU_NS]->len;
    rounds = MIN(rounds, result->series[SERIES_CPU_NS]->len);
    figures[FIGURE_CPU_MEDIAN] = quantile(series_data(result, SERIES_CPU_NS), rounds, 0.5);
    figures[FIGURE_WALL_MEDIAN] = quantile(series_data(result, SERIES_WALL_NS), rounds, 0.5);
    figures[FIGURE_NS_PER_UNIT] = work ? figures[FIGURE_CPU_MEDIAN] / (double)work : NAN;
    if (rounds > 1) {
        figures[FIGURE_CPU_P95] = quantile(series_data(result, SERIES_CPU_NS), rounds, 0.95);
        figures[FIGURE_WALL_P95] = quantile(series_data(result, SERIES_WALL_NS), rounds, 0.95);
    }
}

void result_judge(struct result *candidate, const struct result *baseline, double alpha)
{
    const size_t rounds =
        MIN(candidate->series[SERIES_CPU_NS]->len, baseline->series[SERIES_CPU_NS]->len);
    for (size_t i = candidate->series[SERIES_RATIOS]->len; i < rounds; i++)
        series_add(candidate, SERIES_RATIOS,
                   series_data(candidate, SERIES_CPU_NS)[i] /
                       series_data(baseline, SERIES_CPU_NS)[i]);
    const struct ratio ratio = median_ratio(series_data(candidate, SERIES_RATIOS), rounds, alpha);
    candidate->figures[FIGURE_RATIO] = ratio.estimate;
    candidate->figures[FIGURE_RATIO_LOW] = ratio.low;
    candidate->figures[FIGURE_RATIO_HIGH] = ratio.high;
    candidate->verdict = verdict_of(ratio, negligible_ratio(candidate));
}

void result_make_baseline(struct result *result)
{
    result->verdict = VERDICT_BASELINE;
    for (enum figure figure = FIGURE_RATIO; figure <= FIGURE_RATIO_HIGH; figure++)
        result->figures[figure] = 1;
}
