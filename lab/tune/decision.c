#include "lab/tune/decision.h"

#include <math.h>

/* The part of the best predicted saving that another candidate must promise to be built with it. */
static const double CLOSE_TO_BEST = 0.75;

static void candidate_free(void *data)
{
    struct candidate *candidate = data;
    g_ptr_array_unref(candidate->proposals);
    g_clear_pointer(&candidate->edits, g_ptr_array_unref);
    g_free(candidate->cause);
    g_free(candidate->varying);
    g_free(candidate);
}

static struct candidate *candidate_add(struct decision *decision, const struct remedy *remedy)
{
    struct candidate *candidate = g_new(struct candidate, 1);
    *candidate = (struct candidate){remedy, g_ptr_array_new()};
    g_ptr_array_add(decision->candidates, candidate);
    return candidate;
}

struct prediction candidate_prediction(const struct candidate *candidate)
{
    struct prediction whole = NOTHING_CHANGED;
    EACH (const struct proposal, proposal, candidate->proposals)
        whole = prediction_combine(whole, proposal->prediction);
    return whole;
}

void candidate_set_back(struct candidate *candidate, enum setback setback, const char *cause)
{
    candidate->setback = setback;
    g_free(candidate->cause);
    candidate->cause = g_strdup(cause);
}

void decision_init(struct decision *decision, bool is_insisted)
{
    *decision = (struct decision){g_ptr_array_new_with_free_func(candidate_free), is_insisted};
}

void decision_clear(struct decision *decision)
{
    g_clear_pointer(&decision->candidates, g_ptr_array_unref);
}

/* A remedy that promises nothing anywhere still has the costliest site, in case it is measured. */
void decision_consider(struct decision *decision, const struct remedy *remedy,
                       const GPtrArray *proposals)
{
    if (proposals->len == 0)
        return;
    struct candidate *candidate = candidate_add(decision, remedy);
    candidate->is_waiting = true;
    EACH (struct proposal, proposal, proposals)
        if (proposal->prediction.low < 1 ||
            (decision->is_insisted && proposal == *proposals->pdata))
            g_ptr_array_add(candidate->proposals, proposal);
    if (candidate->proposals->len == 0)
        g_ptr_array_add(candidate->proposals, proposals->pdata[0]);
}

/* ---- The two tests, each of which a candidate takes once ---- */

typedef bool test(struct workshop *workshop, struct candidate *candidate);

static bool passes_build(struct workshop *workshop, struct candidate *candidate)
{
    if (!candidate->is_built)
        workshop->build(workshop, candidate);
    candidate->is_built = true;
    return !candidate->setback;
}

static bool passes_check(struct workshop *workshop, struct candidate *candidate)
{
    const struct remedy *remedy = candidate->remedy;
    if (!candidate->is_checked && remedy->moves_entries && remedy->moves_entries(remedy))
        workshop->check(workshop, candidate);
    candidate->is_checked = true;
    return !candidate->setback;
}

/*
 * One site whose order or references matter should not cost the gain at the others. Gives a new
 * candidate of the sites that pass by themselves, or NULL.
 */
static struct candidate *salvage(struct decision *decision, struct workshop *workshop,
                                 struct candidate *failed, test *passes)
{
    if (failed->proposals->len == 1)
        return NULL;
    failed->was_split = true;
    g_autoptr(GPtrArray) passed = g_ptr_array_new();
    EACH (void, proposal, failed->proposals) {
        struct candidate *single = candidate_add(decision, failed->remedy);
        g_ptr_array_add(single->proposals, proposal);
        if (passes(workshop, single))
            g_ptr_array_add(passed, single);
    }
    if (passed->len == 0)
        return NULL;
    struct candidate *rest = passed->pdata[0];
    if (passed->len > 1 && passed->len < failed->proposals->len) {
        rest = candidate_add(decision, failed->remedy);
        EACH (const struct candidate, single, passed)
            g_ptr_array_add(rest->proposals, single->proposals->pdata[0]);
    }
    rest->is_waiting = true;
    return rest;
}

/* Gives what stands for the remedy in a trial: the part that is sound, or else the last to fail. */
static struct candidate *build(struct decision *decision, struct workshop *workshop,
                               struct candidate *candidate)
{
    candidate->is_waiting = false;
    struct candidate *rest = passes_build(workshop, candidate)
                                 ? NULL
                                 : salvage(decision, workshop, candidate, passes_build);
    return rest ? build(decision, workshop, rest) : candidate;
}

/* ---- What to build next ---- */

/* Where a replay says nothing, the best that is possible. */
static double promise_of(const struct candidate *candidate)
{
    const struct prediction prediction = candidate_prediction(candidate);
    return 1 - (isnan(prediction.estimate) ? prediction.low : prediction.estimate);
}

static bool is_worth_building(const struct decision *decision, const struct candidate *candidate)
{
    return decision->is_insisted || candidate_prediction(candidate).low <= 1 - LEAST_SAVING;
}

static bool was_any_timed(const struct decision *decision)
{
    EACH (const struct candidate, candidate, decision->candidates)
        if (candidate->result && result_has(candidate->result, FIGURE_RATIO))
            return true;
    return false;
}

/*
 * Each costs a whole build, so those far behind the best wait until the others have failed. Advice
 * to leave a busy site needs a measurement, so one is built even if none promises anything.
 */
static GPtrArray *next_batch(const struct decision *decision)
{
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    struct candidate *leader = NULL;
    EACH (struct candidate, candidate, decision->candidates) {
        if (!candidate->is_waiting)
            continue;
        leader = !leader || promise_of(candidate) > promise_of(leader) ? candidate : leader;
        if (is_worth_building(decision, candidate))
            g_ptr_array_add(waiting, candidate);
    }
    double most = 0;
    EACH (const struct candidate, candidate, waiting)
        most = MAX(most, promise_of(candidate));
    GPtrArray *batch = g_ptr_array_new();
    EACH (struct candidate, candidate, waiting)
        if (decision->is_insisted || most == 0 || promise_of(candidate) >= most * CLOSE_TO_BEST)
            g_ptr_array_add(batch, candidate);
    if (batch->len == 0 && leader && !was_any_timed(decision))
        g_ptr_array_add(batch, leader);
    return batch;
}

static double measured(const struct candidate *candidate)
{
    return result_ratio(candidate->result, result_deciding_clock(candidate->result)).estimate;
}

static struct candidate *fastest(const struct decision *decision)
{
    struct candidate *best = NULL;
    EACH (struct candidate, candidate, decision->candidates)
        if (!candidate->setback && candidate->result &&
            candidate->result->verdict == VERDICT_FASTER &&
            (!best || measured(candidate) < measured(best)))
            best = candidate;
    return best;
}

/* Checks the fastest. What is left of one that fails may still be the best, and is timed first. */
static void choose(struct decision *decision, struct workshop *workshop)
{
    struct candidate *best;
    while ((best = fastest(decision)) && !passes_check(workshop, best)) {
        const struct candidate *rest = salvage(decision, workshop, best, passes_check);
        if (rest && is_worth_building(decision, rest))
            return;
    }
    decision->best = best;
}

/* A user may make an edit that lab calls undecided, or that they asked for by name. */
static void check_the_tempting(const struct decision *decision, struct workshop *workshop)
{
    EACH (struct candidate, candidate, decision->candidates)
        if (candidate_is_open(candidate) ||
            (decision->is_insisted && candidate->result && !candidate->setback))
            passes_check(workshop, candidate);
}

bool decision_make(struct decision *decision, struct workshop *workshop, GError **error)
{
    while (!decision->best) {
        g_autoptr(GPtrArray) batch = next_batch(decision);
        if (batch->len == 0)
            break;
        for (guint i = 0; i < batch->len; i++)
            batch->pdata[i] = build(decision, workshop, batch->pdata[i]);
        if (!workshop->time(workshop, batch, error))
            return false;
        EACH (struct candidate, candidate, batch)
            if (!candidate->setback && candidate->result->status != STATUS_OK)
                candidate_set_back(candidate, SETBACK_ERROR,
                                   candidate->result->texts[TEXT_PROBLEM]);
        choose(decision, workshop);
    }
    if (!decision->best)
        check_the_tempting(decision, workshop);
    return true;
}

bool candidate_is_open(const struct candidate *candidate)
{
    const struct result *result = candidate->result;
    if (candidate->setback || !result || result->verdict != VERDICT_INCONCLUSIVE)
        return false;
    return !(result_ratio(result, result_deciding_clock(result)).low >
             1 / negligible_ratio(result));
}

enum outcome decision_outcome(const struct decision *decision)
{
    if (decision->best)
        return decision->best->edits ? OUTCOME_PATCH : OUTCOME_MANUAL;
    EACH (const struct candidate, candidate, decision->candidates)
        if ((candidate->setback && !setback_rejects(candidate->setback) && !candidate->was_split) ||
            candidate_is_open(candidate))
            return OUTCOME_UNTESTED;
    return OUTCOME_LEAVE;
}
