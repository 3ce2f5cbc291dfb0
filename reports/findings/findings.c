#include "reports/findings/findings.h"

#include <math.h>

/* Up to so many candidates get a finding each. */
enum { FEW = 7 };
/* Two variants are in the same order or in the reverse, which their verdicts have said. */
enum { LEAST_RANKED = 3 };

struct finding *finding_add(struct experiment *experiment, struct finding finding)
{
    struct finding *added = g_memdup2(&finding, sizeof finding);
    g_ptr_array_add(experiment->findings, added);
    return added;
}

void finding_add_sentence(struct experiment *experiment, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    finding_add(experiment,
                (struct finding){FINDING_SENTENCE, .text = text_from(format, arguments)});
    va_end(arguments);
}

void finding_add_detail(struct experiment *experiment, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    finding_add(experiment, (struct finding){FINDING_DETAIL, .text = text_from(format, arguments)});
    va_end(arguments);
}

void finding_free(struct finding *finding)
{
    g_clear_pointer(&finding->names, g_ptr_array_unref);
    g_free(finding->text);
    g_free(finding);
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
    if (best_of(trial))
        finding_add(experiment, (struct finding){FINDING_BEST, trial, .result = best_of(trial)});
    else if (trial->results->len <= FEW)
        EACH (const struct result, result, trial->results)
            if (result_has(result, FIGURE_CPU_MEDIAN))
                finding_add(experiment, (struct finding){FINDING_TIME, trial, .result = result});
}

/* One finding stands for all the candidates of which the same became. */
static void add_to_shared(struct experiment *experiment, struct finding finding)
{
    struct finding *shared = NULL;
    EACH (struct finding, earlier, experiment->findings)
        if (earlier->kind == FINDING_SHARED_TRANSFER &&
            g_str_equal(words_transfer(earlier->transfer, earlier->other, earlier->result).text,
                        words_transfer(finding.transfer, finding.other, finding.result).text))
            shared = earlier;
    if (!shared) {
        finding.kind = FINDING_SHARED_TRANSFER;
        finding.names = g_ptr_array_new();
        shared = finding_add(experiment, finding);
    }
    g_ptr_array_add(shared->names, finding.result->variant);
}

/* A trial that the candidate's difference does not reach timed the same code twice. */
static const struct trial *first_reached(const struct experiment *experiment, const char *variant)
{
    EACH (const struct trial, trial, experiment->trials)
        if (trial_result(trial, variant) && !result_has_no_effect(trial_result(trial, variant)))
            return trial;
    return experiment->trials->pdata[0];
}

static void add_transfers(struct experiment *experiment, const struct trial *last)
{
    const bool are_few = last->results->len <= FEW + 1;
    const guint before = experiment->findings->len;
    for (guint i = 1; i < last->results->len; i++) {
        const struct result *to = last->results->pdata[i];
        const struct trial *first = first_reached(experiment, to->variant);
        const struct result *from = trial_result(first, to->variant);
        if (!from || from == to || (from->status == STATUS_OK && from->verdict == VERDICT_NONE))
            continue;
        const struct finding finding = {FINDING_TRANSFER,
                                        last,
                                        first,
                                        to,
                                        from,
                                        .transfer = transfer_of(to->variant, first, last)};
        if (are_few)
            finding_add(experiment, finding);
        else
            add_to_shared(experiment, finding);
    }
    if (!are_few || experiment->findings->len == before)
        add_best(experiment, last);
    EACH (const struct trial, trial, experiment->trials) {
        const double correlation = rank_correlation(trial, last, NULL);
        if (trial != last && !isnan(correlation) && last->results->len >= LEAST_RANKED)
            finding_add(experiment, (struct finding){FINDING_CORRELATION, last, trial,
                                                     .correlation = correlation});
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
            finding_add(experiment,
                        (struct finding){FINDING_SPREAD, .names = g_ptr_array_ref(names),
                                         .spread = spread});
    }
}

void findings_add(struct experiment *experiment)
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
                finding_add(experiment,
                            (struct finding){FINDING_ATTRIBUTION, trial, .result = result});
    if (best_of(last) && result_has(best_of(last), FIGURE_PAYBACK))
        finding_add(experiment, (struct finding){FINDING_PAYBACK, last, .result = best_of(last)});
}
