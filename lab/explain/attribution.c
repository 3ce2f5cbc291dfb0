/*
 * The baseline becomes the candidate one axis at a time, first to last and then last to first. An
 * axis's share is the geometric mean of its two steps, so the shares multiply to the whole.
 */
#include <math.h>

#include "lab/explain/explain.h"
#include "reports/findings/measuring.h"

enum { ORDERS = 2, MOST_BETWEEN = 48, LEAST_ROUNDS = 3, MOST_ROUNDS = 20 };

/* Shares need no verdict, so they get only as many rounds as fit in this time. */
static const double ROUNDS_NS = 1e9;
/* They need no counts either, so a limit of this many times their due replaces the probe budget. */
static const double OVERTIME = 10;

struct chain {
    const struct variant_subject *baseline, *candidate;
    const struct axis *changes[MAX_AXES];
    size_t count;
};

static struct chain chain_to(const struct comparison *comparison,
                             const struct variant_subject *candidate)
{
    struct chain chain = {subject_at(comparison, 0), candidate};
    const struct variant *from = &chain.baseline->variant, *to = &candidate->variant;
    const struct workload *workload = candidate->job->workload;
    for (const struct axis *axis = axes; axis < axes + axis_count; axis++) {
        /* A default that follows another axis, as the load does the table, is no step. */
        struct variant changed = *from;
        axis_copy(axis, &changed, to);
        if (axis_differs(axis, from, &changed) &&
            (reach_includes(axis_reach(axis, from), workload) ||
             reach_includes(axis_reach(axis, to), workload)))
            chain.changes[chain.count++] = axis;
    }
    return chain;
}

/* The subject with so many of the changes made, which is added if it is new; NULL if impossible. */
static const struct variant_subject *step_of(struct comparison *between, const struct chain *chain,
                                             size_t order, size_t changes)
{
    struct variant variant = chain->baseline->variant;
    for (size_t i = 0; i < changes; i++) {
        const struct axis *axis = chain->changes[order == 0 ? i : chain->count - 1 - i];
        axis_copy(axis, &variant, &chain->candidate->variant);
    }
    EACH (const struct variant_subject, known, between->subjects) {
        bool is_same = true;
        for (const struct axis *axis = axes; axis < axes + axis_count; axis++)
            is_same &= !axis_differs(axis, &known->variant, &variant);
        if (is_same)
            return known;
    }
    if (between->trial || between->subjects->len == MOST_BETWEEN || !variant_check(&variant, NULL))
        return NULL;
    const bool has_its_keys = variant.key_type == chain->baseline->variant.key_type;
    return comparison_add(between, &variant,
                          (has_its_keys ? chain->baseline : chain->candidate)->job);
}

static double ratio_of(struct comparison *between, const struct chain *chain, size_t order,
                       size_t changes)
{
    const struct variant_subject *step = step_of(between, chain, order, changes);
    return step ? step->subject.result->figures[FIGURE_RATIO] : NAN;
}

/* False unless every variant on the way was timed. */
static bool measure_steps(struct comparison *between, const struct chain *chain, size_t order,
                          struct share *shares)
{
    bool is_whole = true;
    for (size_t i = 0; i < chain->count; i++) {
        double *step = &shares[order == 0 ? i : chain->count - 1 - i].by_order[order];
        *step = ratio_of(between, chain, order, i + 1) / ratio_of(between, chain, order, i);
        is_whole &= isfinite(*step) != 0;
    }
    return is_whole;
}

void shares_fit(GArray *shares, double ratio)
{
    struct share *each = (struct share *)shares->data;
    double missing = log(ratio), size = 0;
    for (guint i = 0; i < shares->len; i++) {
        missing -= log(each[i].ratio);
        size += fabs(log(each[i].ratio));
    }
    for (guint i = 0; i < shares->len; i++)
        each[i].ratio *=
            exp(missing * (size > 0 ? fabs(log(each[i].ratio)) / size : 1.0 / shares->len));
}

static void share_out(struct comparison *between, const struct chain *chain)
{
    struct result *result = chain->candidate->subject.result;
    const double ratio = result->figures[FIGURE_RATIO];
    struct share shares[MAX_AXES];
    for (size_t i = 0; i < chain->count; i++) {
        const struct axis *axis = chain->changes[i];
        g_autofree char *flag = g_strconcat("--", axis->flag.name, NULL);
        shares[i] = (struct share){axis->flag.name,
                                   axis->noun ? axis->noun : g_intern_string(flag),
                                   ratio,
                                   {ratio, ratio}};
    }
    const bool forward = chain->count < 2 || measure_steps(between, chain, 0, shares),
               backward = chain->count < 2 || measure_steps(between, chain, 1, shares);
    if (!forward && !backward) {
        finding_add(result->notes, &attribution_untimed, NULL);
        return;
    }
    for (size_t i = 0; i < chain->count; i++) {
        double *steps = shares[i].by_order;
        if (forward != backward)
            steps[0] = steps[1] = steps[backward];
        shares[i].ratio = sqrt(steps[0] * steps[1]);
    }
    g_array_append_vals(result->attribution, shares, (guint)chain->count);
    shares_fit(result->attribution, ratio);
}

static bool time_between(struct comparison *between, const struct comparison *comparison,
                         struct run *run, GError **error)
{
    double slowest_ns = 0;
    EACH (const struct result, result, comparison->trial->results)
        slowest_ns = fmax(slowest_ns, result->figures[FIGURE_CPU_MEDIAN]);
    const double round_ns = slowest_ns * between->subjects->len;
    struct method *method = &between->method;
    if (method->rounds == 0)
        method->rounds = (uint64_t)CLAMP(ROUNDS_NS / round_ns, LEAST_ROUNDS, MOST_ROUNDS);
    if (method->max_time == 0)
        method->max_time = OVERTIME * fmax(round_ns * (double)method->rounds, ROUNDS_NS) / 1e9;
    method->only_times = true;
    method->tails = method->instructions = false;
    return comparison_run(between, run_add_experiment(run), error);
}

bool explain_by_axes(const struct comparison *comparison, GError **error)
{
    g_autofree char *name = g_strconcat(comparison->name, ", the variants between", NULL);
    g_autoptr(Run) unshown = run_new();
    g_autoptr(Comparison) between = comparison_new(name, comparison->method, comparison->workspace);
    g_autoptr(GArray) chains = g_array_new(false, false, sizeof(struct chain));
    EACH (const struct variant_subject, candidate, comparison->subjects) {
        const struct chain chain = chain_to(comparison, candidate);
        if (chain.count == 0 || !result_has(candidate->subject.result, FIGURE_RATIO))
            continue;
        g_array_append_vals(chains, &chain, 1);
        for (size_t order = 0; chain.count > 1 && order < ORDERS; order++)
            for (size_t changes = 0; changes <= chain.count; changes++)
                step_of(between, &chain, order, changes);
    }
    if (between->subjects->len > 0 && !time_between(between, comparison, unshown, error))
        return false;
    for (guint i = 0; i < chains->len; i++)
        share_out(between, &g_array_index(chains, struct chain, i));
    return true;
}
