#include "reports/findings/findings.h"

#include <math.h>

#include "reports/findings/comparison.h"

/* Up to so many candidates get a finding each. */
enum { FEW = 7 };
/* Two variants are in the same order or in the reverse, which their verdicts have said. */
enum { LEAST_RANKED = 3 };

static void add_best(struct experiment *experiment, const struct trial *trial)
{
    const struct result *best = trial_best(trial, result_is_candidate);
    if (best)
        FINDING_ADD(experiment->findings, best_candidate, best);
    else if (trial->results->len <= FEW)
        EACH (const struct result, result, trial->results)
            if (result_has(result, FIGURE_CPU_MEDIAN))
                FINDING_ADD(experiment->findings, lone_time, result);
}

static bool fared_alike(const struct candidate_transfer *one,
                        const struct candidate_transfer *other)
{
    return g_str_equal(words_transfer(one->transfer, one->from, one->to).text,
                       words_transfer(other->transfer, other->from, other->to).text);
}

/* One finding stands for all the candidates of which the same became. It empties `transfers`. */
static void add_shared_transfers(struct experiment *experiment, GArray *transfers)
{
    while (transfers->len > 0) {
        const struct candidate_transfer first =
            g_array_index(transfers, struct candidate_transfer, 0);
        g_autoptr(GPtrArray) variants = g_ptr_array_new();
        for (guint i = 0; i < transfers->len;) {
            const struct candidate_transfer *other =
                &g_array_index(transfers, struct candidate_transfer, i);
            if (fared_alike(&first, other)) {
                g_ptr_array_add(variants, other->to->variant);
                g_array_remove_index(transfers, i);
            } else {
                i++;
            }
        }
        FINDING_ADD(experiment->findings, shared_transfer, first, variants);
    }
}

/* A trial that the candidate's difference does not reach timed the same code twice. */
static const struct trial *first_reached(const struct experiment *experiment, const char *variant)
{
    EACH (const struct trial, trial, experiment->trials)
        if (trial_result(trial, variant) && !result_has_no_effect(trial_result(trial, variant)))
            return trial;
    return experiment->trials->pdata[0];
}

/* A GArray of struct candidate_transfer. */
static GArray *transfers_to(const struct trial *last)
{
    GArray *transfers = g_array_new(false, false, sizeof(struct candidate_transfer));
    for (guint i = 1; i < last->results->len; i++) {
        const struct result *to = last->results->pdata[i];
        const struct trial *first = first_reached(last->experiment, to->variant);
        const struct result *from = trial_result(first, to->variant);
        if (!from || from == to || (from->status == STATUS_OK && from->verdict == VERDICT_NONE))
            continue;
        const struct candidate_transfer transfer = {from, to,
                                                    transfer_of(to->variant, first, last)};
        g_array_append_vals(transfers, &transfer, 1);
    }
    return transfers;
}

static void add_transfers(struct experiment *experiment, const struct trial *last)
{
    g_autoptr(GArray) transfers = transfers_to(last);
    if (last->results->len > FEW + 1 || transfers->len == 0) {
        add_shared_transfers(experiment, transfers);
        add_best(experiment, last);
    } else {
        for (guint i = 0; i < transfers->len; i++)
            finding_add(experiment->findings, &candidate_transfer,
                        &g_array_index(transfers, struct candidate_transfer, i));
    }
    EACH (const struct trial, trial, experiment->trials) {
        const double correlation = rank_correlation(trial, last, NULL);
        if (trial != last && !isnan(correlation) && last->results->len >= LEAST_RANKED)
            FINDING_ADD(experiment->findings, order_correlation, trial, last, correlation);
    }
}

static void add_spreads(struct experiment *experiment, const struct trial *trial)
{
    for (enum spread spread = 0; spread < SPREAD_COUNT; spread++) {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        EACH (const struct result, result, trial->results)
            if (result_has(result, FIGURE_QUALITY_OCCUPIED) && spread_of(result) == spread)
                g_ptr_array_add(names, result->variant);
        if (names->len > 0)
            FINDING_ADD(experiment->findings, hash_spread, spread, names);
    }
}

void conclusions_add(struct experiment *experiment)
{
    const GPtrArray *trials = experiment->trials;
    if (trials->len == 0)
        return;
    explanations_add(experiment);
    const struct trial *first = trials->pdata[0], *last = trials->pdata[trials->len - 1];
    if (transfer_target(experiment))
        add_transfers(experiment, last);
    else if (spread_was_measured(first))
        add_spreads(experiment, first);
    else
        EACH (const struct trial, trial, trials)
            add_best(experiment, trial);
    EACH (const struct trial, trial, trials)
        EACH (const struct result, result, trial->results)
            if (result->attribution->len > 1)
                FINDING_ADD(experiment->findings, ratio_attribution, result);
    const struct result *best = trial_best(last, result_is_candidate);
    if (best && result_has(best, FIGURE_PAYBACK))
        FINDING_ADD(experiment->findings, compile_payback, best);
}
