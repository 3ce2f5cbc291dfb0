#include "reports/spread.h"

#include <math.h>

const char *const spread_names[SPREAD_COUNT] = {
    [SPREAD_CLUSTERED] = "clustered", [SPREAD_RANDOM] = "random", [SPREAD_EVEN] = "even"};

/*
 * With n keys in m slots, one slot stays empty with probability q = (1 - 1/m)^n, and two with
 * q^2 (1 - 1/(m-1)^2)^n. The variance is written so that its large terms never cancel.
 */
void spread_record(struct result *result, uint64_t keys, uint64_t slots, uint64_t occupied)
{
    const double n = (double)keys, m = (double)slots;
    const double log_empty = n * log1p(-1 / m), empty = exp(log_empty), taken = -expm1(log_empty);
    const double covariance = empty * empty * expm1(n * log1p(-1 / ((m - 1) * (m - 1))));
    const double variance = m * empty * taken + m * (m - 1) * covariance;
    const double excess = (double)occupied - m * taken;

    double *figures = result->figures;
    figures[FIGURE_QUALITY_KEYS] = n;
    figures[FIGURE_QUALITY_SLOTS] = m;
    figures[FIGURE_QUALITY_OCCUPIED] = (double)occupied;
    figures[FIGURE_QUALITY_EXPECTED] = m * taken;
    /* With one key, or with so many that every slot must be taken, nothing varies. */
    figures[FIGURE_QUALITY_SIGMA] = fabs(excess) < 1e-9 ? 0 : excess / sqrt(variance);
}

enum spread spread_of(const struct result *result)
{
    const double *figures = result->figures;
    const double excess = figures[FIGURE_QUALITY_OCCUPIED] - figures[FIGURE_QUALITY_EXPECTED];
    if (fabs(figures[FIGURE_QUALITY_SIGMA]) <= SPREAD_SIGMAS)
        return SPREAD_RANDOM;
    return excess < 0 ? SPREAD_CLUSTERED : SPREAD_EVEN;
}

bool spread_was_measured(const struct trial *trial)
{
    return g_strcmp0(trial->workload, "quality") == 0;
}
