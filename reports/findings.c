#include "reports/findings.h"

#include "reports/transfer.h"
#include "reports/words.h"

/* "3.4x faster in isolation". The direction is left out where it repeats that of `before`. */
static char *describe(const struct result *result, const struct trial *trial,
                      const struct result *before)
{
    if (result->status != STATUS_OK)
        return g_strdup_printf("%s %s", status_names[result->status], trial->where);
    if (result->verdict == VERDICT_SAME)
        return g_strdup_printf("no different %s", trial->where);
    if (result->verdict == VERDICT_INCONCLUSIVE)
        return g_strdup_printf("not clearly different %s", trial->where);
    const bool repeats = before && before->verdict == result->verdict;
    return g_strdup_printf(
        "%s %s",
        (repeats ? words_factor(result->figures[FIGURE_RATIO]) : words_verdict(result)).text,
        trial->where);
}

static struct words outcome_of(const struct result *from, const struct result *to)
{
    const enum transfer transfer = transfer_between(from, to);
    const struct result *telling = transfer == TRANSFER_APPEARS ? to : from;
    const char *kind = telling->verdict == VERDICT_FASTER ? "gain" : "loss";
    if (transfer == TRANSFER_INCONCLUSIVE)
        return words_printf("inconclusive");
    if (telling->verdict == VERDICT_SAME)
        return words_printf("the tie holds");
    return words_printf("%s %s %s", transfer == TRANSFER_APPEARS ? "a" : "the", kind,
                        transfer_names[transfer]);
}

static void add_transfers(struct experiment *experiment, const struct trial *first,
                          const struct trial *last)
{
    for (guint i = 1; i < first->results->len; i++) {
        const struct result *from = first->results->pdata[i],
                            *to = trial_result(last, from->variant);
        if (!to || (from->status == STATUS_OK && from->verdict == VERDICT_NONE))
            continue;
        g_autofree char *isolated = describe(from, first, NULL), *whole = describe(to, last, from);
        sentences_add(experiment->findings, "%s: %s, %s: %s.", from->variant, isolated, whole,
                      outcome_of(from, to).text);
    }
}

/* With one workload, the finding is the best candidate. */
static void add_best(struct experiment *experiment, const struct trial *trial)
{
    const struct result *baseline = trial->results->pdata[0], *best = NULL;
    for (guint i = 1; i < trial->results->len; i++) {
        const struct result *result = trial->results->pdata[i];
        if (result->status == STATUS_OK && result_has(result, FIGURE_RATIO) &&
            (!best || result->figures[FIGURE_RATIO] < best->figures[FIGURE_RATIO]))
            best = result;
    }
    if (!best)
        return;
    g_autofree char *how = describe(best, trial, NULL);
    g_autofree char *size =
        experiment->trials->len > 1 && trial->entries
            ? g_strdup_printf(" at %s entries", words_count((double)trial->entries).text)
            : g_strdup("");
    sentences_add(experiment->findings, "%s%s is %s%s, against %s.", best->variant,
                  trial->results->len > 2 ? ", the best candidate," : "", how, size,
                  baseline->variant);
}

void findings_add(struct experiment *experiment)
{
    const struct trial *target = transfer_target(experiment);
    if (target)
        add_transfers(experiment, experiment->trials->pdata[0], target);
    else
        for (guint i = 0; i < experiment->trials->len; i++)
            add_best(experiment, experiment->trials->pdata[i]);
}
