/* The final: the few best, measured afresh by the real method, so that no luck carries over. */
#include <math.h>

#include "lab/options/axes.h"
#include "lab/pick/pick.h"

enum { MOST_ROUNDS = 60, BUILDS_EACH = ALIGNMENTS + 1 };
/* Verifying makes a slow counting attempt and a plain one, and a batch of rounds sets up again. */
static const double VERIFYING_ATTEMPTS = 3, SHORTEST_SAMPLE_SECONDS = 1e-3;
/* A finalist for its memory must save this share; within the second, two count as equally lean. */
static const double WORTHWHILE_SAVING = 0.15, EQUALLY_LEAN = 0.1;
static const double SAFETY = 1.25, SECONDS_TO_REPORT = 0.25;

static double preparing_seconds(const struct pick *pick, const struct timing *timing)
{
    return BUILDS_EACH * pick->compile_seconds + VERIFYING_ATTEMPTS * timing->first_seconds;
}

/* Setting up and warming up, which a batch finishes even if its deadline has passed. */
static double batch_seconds(const struct timing *timing)
{
    return timing->first_seconds + ALIGNMENTS * timing->again_seconds;
}

double pick_final_seconds(const struct pick *pick, const struct timing *timing, uint64_t rounds)
{
    const double round = ALIGNMENTS * (timing->again_seconds + SHORTEST_SAMPLE_SECONDS);
    const double batches = rounds > LEAST_FINAL_ROUNDS ? 3 : 1;
    return SAFETY * (preparing_seconds(pick, timing) + batches * batch_seconds(timing) +
                     (double)rounds * round);
}

static const struct timing *timing_of(const struct candidate *candidate)
{
    return &candidate->timings[SCALE_FULL];
}

/* NULL unless it needs clearly less memory than the leader. */
static struct candidate *leanest(const GPtrArray *ranking)
{
    double least = INFINITY;
    for (guint i = 0; i < ranking->len; i++)
        least = MIN(least, timing_of(ranking->pdata[i])->bytes);
    const double most = MIN(least * (1 + EQUALLY_LEAN),
                            timing_of(ranking->pdata[0])->bytes * (1 - WORTHWHILE_SAVING));
    for (guint i = 0; i < ranking->len; i++)
        if (timing_of(ranking->pdata[i])->bytes <= most)
            return ranking->pdata[i];
    return NULL;
}

/* The two fastest, the leanest, and then the next fastest, for as long as the time holds. */
static void choose_finalists(const struct pick *pick, GPtrArray *finalists)
{
    g_autoptr(GPtrArray) ranking = pick_ranking(pick);
    struct candidate *lean = ranking->len > 2 ? leanest(ranking) : NULL;
    if (lean && lean != ranking->pdata[1]) {
        g_ptr_array_remove(ranking, lean);
        g_ptr_array_insert(ranking, 2, lean);
    }
    const double left = pick->deadline - pick_clock() - SECONDS_TO_REPORT;
    for (guint count = 1; count <= MIN(ranking->len, MAX_FINALISTS); count++) {
        /* A rival is worth having even for a few rounds. */
        const uint64_t rounds = count == 2 ? 2 : LEAST_FINAL_ROUNDS;
        double needed = 0;
        for (guint i = 0; i < count; i++)
            needed += pick_final_seconds(pick, timing_of(ranking->pdata[i]), rounds);
        if (count > 1 && needed > left)
            break;
        g_ptr_array_add(finalists, ranking->pdata[count - 1]);
    }
}

/* Every finalist runs every round, so that any two of them can be compared afterwards. */
static struct method final_method(const struct pick *pick, const GPtrArray *finalists)
{
    struct method method = pick->method;
    method.comparisons = MAX(finalists->len - 1, 1);
    if (!method.rounds)
        method.rounds = finalists->len > 1 ? MOST_ROUNDS : LEAST_FINAL_ROUNDS;
    method.max_time = pick->deadline - pick_clock() - SECONDS_TO_REPORT;
    double first_round = 0;
    for (guint i = 0; i < finalists->len; i++) {
        const struct timing *timing = timing_of(finalists->pdata[i]);
        method.max_time -= SAFETY * preparing_seconds(pick, timing) + batch_seconds(timing);
        first_round += batch_seconds(timing) + ALIGNMENTS * timing->again_seconds;
    }
    if (method.max_time < first_round)
        method = (struct method){.once = true, .max_memory = method.max_memory, .comparisons = 1};
    return method;
}

static bool has_failed(const struct candidate *candidate)
{
    return candidate->timings[SCALE_SAMPLE].outcome == OUTCOME_FAILED ||
           candidate->timings[SCALE_FULL].outcome == OUTCOME_FAILED;
}

/* One result for each cause, since a broken hash fails in every table. */
static void add_failures(const struct pick *pick, struct trial *trial)
{
    g_autoptr(GHashTable) causes = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < pick->space.candidates->len; i++) {
        const struct candidate *candidate = pick->space.candidates->pdata[i];
        if (!has_failed(candidate) || !candidate->problem || trial_result(trial, candidate->name) ||
            !g_hash_table_add(causes, candidate->problem))
            continue;
        struct contender stopped = {.result = trial_add_result(trial, candidate->name)};
        axes_describe(&candidate->variant, trial->workload, stopped.result->axes);
        contender_stop(&stopped, STATUS_FAILED, "%s", candidate->problem);
    }
}

static bool fail_without_finalist(const struct pick *pick, GError **error)
{
    for (guint i = 0; i < pick->space.candidates->len; i++) {
        const struct candidate *candidate = pick->space.candidates->pdata[i];
        if (has_failed(candidate) || timing_of(candidate)->outcome == OUTCOME_TOO_LARGE)
            return lab_fail(error, "no variant could be timed; %s failed: %s", candidate->name,
                            candidate->problem);
    }
    return lab_fail(error, "no variant finished a run in time; raise --max-time, or allow other "
                           "values of --hash and --index");
}

bool pick_run_final(struct pick *pick, GPtrArray *finalists, GError **error)
{
    choose_finalists(pick, finalists);
    if (finalists->len == 0)
        return fail_without_finalist(pick, error);
    struct job *job = pick->tracks[SCALE_FULL].job;
    struct contender contenders[MAX_FINALISTS] = {0};
    for (guint i = 0; i < finalists->len; i++) {
        const struct candidate *candidate = finalists->pdata[i];
        contenders[i] =
            (struct contender){.name = candidate->name, .variant = candidate->variant, .job = job};
    }
    struct contest contest = {.session = pick->session,
                              .method = final_method(pick, finalists),
                              .contenders = contenders,
                              .count = finalists->len};
    if (!contest_run(&contest, pick->experiment, job->workload->name, error))
        return false;
    add_failures(pick, contest.trial);
    return true;
}
