#include "reports/transfer.h"

#include <float.h>
#include <gsl/gsl_statistics.h>
#include <math.h>

#include "reports/statistics.h"

/* A difference holds while it keeps this share of its size, on a logarithmic scale. */
static const double HOLDING_SHARE = 0.8;

const char *const transfer_names[TRANSFER_COUNT] = {
    [TRANSFER_HOLDS] = "holds",       [TRANSFER_SHRINKS] = "shrinks",
    [TRANSFER_VANISHES] = "vanishes", [TRANSFER_REVERSES] = "reverses",
    [TRANSFER_APPEARS] = "appears",   [TRANSFER_INCONCLUSIVE] = "inconclusive",
};

/* A variant that was stopped counts as slower. */
static enum verdict effective_verdict(const struct result *result)
{
    return result->status == STATUS_PATHOLOGICAL ? VERDICT_SLOWER : result->verdict;
}

/* Two intervals that do not meet are strong evidence already, so these are not widened further. */
static struct ratio plain_ratio(const struct result *result)
{
    return median_ratio(series_data(result, SERIES_RATIOS), result->series[SERIES_RATIOS]->len,
                        FALSE_CALL_RATE);
}

enum transfer transfer_between(const struct result *from, const struct result *to)
{
    const enum verdict before = effective_verdict(from), after = effective_verdict(to);
    if (before == VERDICT_SAME && after == VERDICT_SAME)
        return TRANSFER_HOLDS;
    if (before == VERDICT_SAME && verdict_differs(after))
        return TRANSFER_APPEARS;
    if (!verdict_differs(before))
        return TRANSFER_INCONCLUSIVE;
    if (after == VERDICT_SAME)
        return TRANSFER_VANISHES;
    if (verdict_differs(after) && after != before)
        return TRANSFER_REVERSES;
    if (to->status == STATUS_PATHOLOGICAL)
        return TRANSFER_HOLDS;

    const struct ratio first = plain_ratio(from), second = plain_ratio(to);
    if (after == before && log(second.estimate) / log(first.estimate) >= HOLDING_SHARE)
        return TRANSFER_HOLDS;
    const bool clearly_smaller =
        before == VERDICT_FASTER ? second.low > first.high : second.high < first.low;
    return clearly_smaller ? TRANSFER_SHRINKS : TRANSFER_INCONCLUSIVE;
}

static bool has_baseline(const struct trial *trial)
{
    return trial_baseline(trial)->status == STATUS_OK;
}

enum transfer transfer_of(const char *variant, const struct trial *from, const struct trial *to)
{
    if (!has_baseline(from) || !has_baseline(to))
        return TRANSFER_INCONCLUSIVE;
    return transfer_between(trial_result(from, variant), trial_result(to, variant));
}

struct words words_transfer(enum transfer transfer, const struct result *from,
                            const struct result *to)
{
    if (transfer == TRANSFER_INCONCLUSIVE)
        return words_printf("whether it carries over is inconclusive");
    const enum verdict telling = (transfer == TRANSFER_APPEARS ? to : from)->verdict;
    if (telling == VERDICT_SAME)
        return words_printf("the tie holds");
    return words_printf("%s %s %s", transfer == TRANSFER_APPEARS ? "a" : "the",
                        telling == VERDICT_FASTER ? "gain" : "loss", transfer_names[transfer]);
}

const struct trial *transfer_target(const struct experiment *experiment)
{
    const GPtrArray *trials = experiment->trials;
    if (trials->len < 2)
        return NULL;
    const struct trial *first = trials->pdata[0], *last = trials->pdata[trials->len - 1];
    return g_str_equal(first->workload, last->workload) ? NULL : last;
}

/* What orders a trial's variants: the ratio, with those that were stopped last; NAN if neither. */
static double sort_key_of(const struct result *result)
{
    return result->status == STATUS_PATHOLOGICAL ? DBL_MAX : result->figures[FIGURE_RATIO];
}

double rank_correlation(const struct trial *from, const struct trial *to, const char *left_out)
{
    const size_t most = from->results->len;
    g_autofree double *before = g_new(double, most), *after = g_new(double, most),
                      *work = g_new(double, 2 * most);
    size_t count = 0;
    for (guint i = 0; i < most; i++) {
        const struct result *first = from->results->pdata[i],
                            *second = trial_result(to, first->variant);
        before[count] = sort_key_of(first);
        after[count] =
            second && g_strcmp0(first->variant, left_out) != 0 ? sort_key_of(second) : NAN;
        count += !isnan(before[count]) && !isnan(after[count]);
    }
    return count < 2 ? NAN : gsl_stats_spearman(before, 1, after, 1, count, work);
}
