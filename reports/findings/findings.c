#include "reports/findings/findings.h"

#include <math.h>

#include "reports/findings/explanations.h"
#include "reports/spread.h"
#include "reports/transfer.h"
#include "reports/words.h"

/* Up to so many candidates get a sentence each, and so many names stand in one sentence. */
enum { FEW = 7, NAMES_SHOWN = 4 };

/* With the table's size, where the experiment has that workload at several. */
static char *place_of(const struct experiment *experiment, const struct trial *trial)
{
    for (guint i = 0; i < experiment->trials->len; i++) {
        const struct trial *other = experiment->trials->pdata[i];
        if (other->entries != trial->entries && g_str_equal(other->workload, trial->workload))
            return g_strdup_printf("%s at %s entries", trial->where,
                                   words_count((double)trial->entries).text);
    }
    return g_strdup(trial->where);
}

/* The direction is left out where it repeats that of `before`. */
static struct words difference_of(const struct result *result, const struct result *before)
{
    if (result->status != STATUS_OK)
        return words_verdict(result);
    if (!result_has(result, FIGURE_RATIO))
        return words_printf("not compared");
    if (result->verdict == VERDICT_SAME)
        return words_printf("no different");
    if (result->verdict == VERDICT_INCONCLUSIVE)
        return words_printf(result_has(result, FIGURE_RATIO_LOW) ? "not clearly different"
                                                                 : "undecided");
    const bool repeats = before && before->verdict == result->verdict;
    return repeats ? words_factor(result->figures[FIGURE_RATIO]) : words_verdict(result);
}

static struct words outcome_of(const char *variant, const struct trial *first,
                               const struct trial *last)
{
    const enum transfer transfer = transfer_of(variant, first, last);
    const struct result *telling =
        trial_result(transfer == TRANSFER_APPEARS ? last : first, variant);
    const char *kind = telling->verdict == VERDICT_FASTER ? "gain" : "loss";
    if (transfer == TRANSFER_INCONCLUSIVE)
        return words_printf("inconclusive");
    if (telling->verdict == VERDICT_SAME)
        return words_printf("the tie holds");
    return words_printf("%s %s %s", transfer == TRANSFER_APPEARS ? "a" : "the", kind,
                        transfer_names[transfer]);
}

/* The candidate with the lowest ratio, or NULL. */
static const struct result *best_of(const struct trial *trial)
{
    const struct result *best = NULL;
    for (guint i = 1; i < trial->results->len; i++) {
        const struct result *result = trial->results->pdata[i];
        if (result->status == STATUS_OK && result_has(result, FIGURE_RATIO) &&
            (!best || result->figures[FIGURE_RATIO] < best->figures[FIGURE_RATIO]))
            best = result;
    }
    return best;
}

static void add_best(struct experiment *experiment, const struct trial *trial)
{
    const struct result *best = best_of(trial);
    if (!best)
        return;
    g_autofree char *place = place_of(experiment, trial);
    sentences_add(experiment->findings, "%s%s is %s %s, against %s.", best->variant,
                  trial->results->len > 2 ? ", the best candidate," : "",
                  difference_of(best, NULL).text, place, trial_baseline(trial)->variant);
}

/* The same candidate in the last trial; NULL if it is not there or was never compared. */
static const struct result *carried_over(const struct result *from, const struct trial *last)
{
    const bool compared = from->status != STATUS_OK || from->verdict != VERDICT_NONE;
    return compared ? trial_result(last, from->variant) : NULL;
}

static void add_each_transfer(struct experiment *experiment, const struct trial *first,
                              const struct trial *last)
{
    for (guint i = 1; i < first->results->len; i++) {
        const struct result *from = first->results->pdata[i], *to = carried_over(from, last);
        if (!to)
            continue;
        g_autofree char *here = place_of(experiment, first), *there = place_of(experiment, last);
        sentences_add(experiment->findings, "%s: %s %s, %s %s: %s.", from->variant,
                      difference_of(from, NULL).text, here, difference_of(to, from).text, there,
                      outcome_of(from->variant, first, last).text);
    }
}

static int add_outcome(void *outcome, void *names, void *findings)
{
    g_autofree char *list = words_list(names, NAMES_SHOWN);
    sentences_add(findings, "%s: %s.", list, (const char *)outcome);
    return false;
}

static int compare_texts(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
    return strcmp(a, b);
}

/* One sentence for all the candidates that met the same fate. */
static void add_grouped_transfers(struct experiment *experiment, const struct trial *first,
                                  const struct trial *last)
{
    g_autoptr(GTree) groups =
        g_tree_new_full(compare_texts, NULL, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 1; i < first->results->len; i++) {
        const struct result *from = first->results->pdata[i], *to = carried_over(from, last);
        if (!to)
            continue;
        g_autofree char *place = place_of(experiment, last);
        g_autofree char *outcome =
            g_strdup_printf("%s %s", outcome_of(from->variant, first, last).text, place);
        if (!g_tree_lookup(groups, outcome))
            g_tree_insert(groups, g_strdup(outcome), g_ptr_array_new());
        g_ptr_array_add(g_tree_lookup(groups, outcome), from->variant);
    }
    g_tree_foreach(groups, add_outcome, experiment->findings);
    add_best(experiment, last);
}

static bool found_a_difference(const struct trial *trial)
{
    for (guint i = 0; i < trial->results->len; i++) {
        const struct result *result = trial->results->pdata[i];
        if (verdict_differs(result->verdict) || result->status == STATUS_PATHOLOGICAL)
            return true;
    }
    return false;
}

static void add_rank_correlations(struct experiment *experiment, const struct trial *target)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i + 1 < experiment->trials->len; i++) {
        const struct trial *trial = experiment->trials->pdata[i];
        const double correlation = rank_correlation(trial, target);
        const bool telling = found_a_difference(trial) && found_a_difference(target);
        if (!isnan(correlation))
            sentences_add(parts, "%s %+.2f%s", trial->name, correlation,
                          telling ? "" : " (within noise)");
    }
    g_autofree char *list = words_list(parts, parts->len);
    if (parts->len > 0)
        sentences_add(experiment->findings, "Rank correlation with the order %s: %s%s.",
                      target->where, list,
                      target->results->len == 2 ? ", of only two variants" : "");
}

static void add_payback(struct experiment *experiment, const struct trial *trial)
{
    const struct result *best = best_of(trial);
    if (!best || !result_has(best, FIGURE_PAYBACK))
        return;
    const double units = best->figures[FIGURE_PAYBACK];
    sentences_add(experiment->findings, "Compiling %s takes %s, which pays back after %s %s %s.",
                  best->variant, words_time(best->figures[FIGURE_COMPILE_NS]).text,
                  words_about(units).text,
                  units == 1 ? trial->unit : words_plural(trial->unit).text, trial->where);
}

static void add_spreads(struct experiment *experiment, const struct trial *trial)
{
    static const char *const meanings[SPREAD_COUNT] = {
        [SPREAD_CLUSTERED] = "Clustered, in fewer slots than chance would give",
        [SPREAD_RANDOM] = "As good as a random function",
        [SPREAD_EVEN] = "More even than a random function",
    };
    for (enum spread spread = 0; spread < SPREAD_COUNT; spread++) {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        for (guint i = 0; i < trial->results->len; i++) {
            const struct result *result = trial->results->pdata[i];
            if (result_has(result, FIGURE_QUALITY_OCCUPIED) && spread_of(result) == spread)
                g_ptr_array_add(names, result->variant);
        }
        g_autofree char *list = words_list(names, 2 * NAMES_SHOWN);
        if (names->len > 0)
            sentences_add(experiment->findings, "%s: %s.", meanings[spread], list);
    }
}

void findings_add(struct experiment *experiment)
{
    const GPtrArray *trials = experiment->trials;
    if (trials->len == 0)
        return;
    explanations_add(experiment);
    const struct trial *first = trials->pdata[0], *target = transfer_target(experiment);
    if (target) {
        if (first->results->len <= FEW + 1)
            add_each_transfer(experiment, first, target);
        else
            add_grouped_transfers(experiment, first, target);
        add_rank_correlations(experiment, target);
    } else if (spread_was_measured(first)) {
        add_spreads(experiment, first);
    } else {
        for (guint i = 0; i < trials->len; i++)
            add_best(experiment, trials->pdata[i]);
    }
    add_payback(experiment, trials->pdata[trials->len - 1]);
}
