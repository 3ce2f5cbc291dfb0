#include "lab/studies/results.h"

#include <math.h>

const struct result *sound_result(const struct trial *trial, const char *variant)
{
    const struct result *result = trial ? trial_result(trial, variant) : NULL;
    return result && result->status == STATUS_OK ? result : NULL;
}

const struct result *timed_result(const struct trial *trial, const char *variant)
{
    const struct result *result = sound_result(trial, variant);
    const bool timed =
        result && result_has(result, FIGURE_RATIO) && result_has(result, FIGURE_CPU_MEDIAN);
    return timed ? result : NULL;
}

static int by_time(const void *a, const void *b)
{
    const double ratio = time_ratio(*(struct result *const *)a, *(struct result *const *)b);
    return (ratio > 1) - (ratio < 1);
}

GPtrArray *timed_results(const struct trial *trial)
{
    GPtrArray *timed = g_ptr_array_new();
    for (guint i = 0; trial && i < trial->results->len; i++) {
        struct result *result = trial->results->pdata[i];
        if (timed_result(trial, result->variant))
            g_ptr_array_add(timed, result);
    }
    g_ptr_array_sort(timed, by_time);
    return timed;
}

double figure_of(const struct result *result, enum figure figure)
{
    return result ? result->figures[figure] : NAN;
}

double time_ratio(const struct result *result, const struct result *other)
{
    return figure_of(result, FIGURE_RATIO) / figure_of(other, FIGURE_RATIO);
}

bool clearly_faster(const struct result *result, const struct result *other)
{
    return figure_of(result, FIGURE_RATIO_HIGH) < figure_of(other, FIGURE_RATIO_LOW) &&
           time_ratio(other, result) > negligible_ratio(result);
}

double clear_ratio(const struct result *slower, const struct result *faster)
{
    return clearly_faster(faster, slower) ? time_ratio(slower, faster) : NAN;
}

guint count_rivals(const GPtrArray *fastest_first)
{
    guint rivals = 0;
    for (guint i = 1; i < fastest_first->len; i++)
        rivals += !clearly_faster(fastest_first->pdata[0], fastest_first->pdata[i]);
    return rivals;
}
