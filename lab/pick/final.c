/* The final: the few best, measured afresh by the real method, so that no luck carries over. */
#include <math.h>

#include "lab/pick/pick.h"

enum { MOST_ROUNDS = 60, BUILDS_EACH = ALIGNMENTS + 1 }; /* as many compiles with a user's code */
/* Verifying makes a slow counting attempt and a plain one, and a batch of rounds sets up again. */
static const double VERIFYING_ATTEMPTS = 3, SHORTEST_SAMPLE_SECONDS = 1e-3;
/* A finalist for its memory must save this share; within the second, two count as equally lean. */
static const double WORTHWHILE_SAVING = 0.15, EQUALLY_LEAN = 0.1;
static const double SAFETY = 1.25, SECONDS_TO_REPORT = 0.25;

static double preparing_seconds(const struct pick *pick, const struct screening *screening)
{
    return BUILDS_EACH * pick->compile_seconds + VERIFYING_ATTEMPTS * screening->first_seconds;
}

/* Setting up and warming up, which a batch finishes even if its deadline has passed. */
static double batch_seconds(const struct screening *screening)
{
    return screening->first_seconds + ALIGNMENTS * screening->again_seconds;
}

double pick_final_seconds(const struct pick *pick, const struct screening *screening,
                          uint64_t rounds)
{
    const double round = ALIGNMENTS * (screening->again_seconds + SHORTEST_SAMPLE_SECONDS);
    const double batches = rounds > LEAST_FINAL_ROUNDS ? 4 : 2; /* with one to spare */
    return SAFETY * (preparing_seconds(pick, screening) + batches * batch_seconds(screening) +
                     (double)rounds * round);
}

static const struct screening *screening_of(const struct candidate *candidate)
{
    return &candidate->screenings[SCALE_FULL];
}

struct candidate *pick_leanest(const GPtrArray *ranking)
{
    double least = INFINITY;
    for (guint i = 0; i < ranking->len; i++)
        least = MIN(least, screening_of(ranking->pdata[i])->bytes);
    const double most = MIN(least * (1 + EQUALLY_LEAN),
                            screening_of(ranking->pdata[0])->bytes * (1 - WORTHWHILE_SAVING));
    for (guint i = 0; i < ranking->len; i++)
        if (screening_of(ranking->pdata[i])->bytes <= most)
            return ranking->pdata[i];
    return NULL;
}

/* The fastest that has a user's code if the leader has none, and the other way round. */
static struct candidate *best_of_other_kind(const GPtrArray *ranking)
{
    const struct candidate *leader = ranking->pdata[0];
    for (guint i = 1; i < ranking->len; i++) {
        struct candidate *candidate = ranking->pdata[i];
        if (variant_has_user_code(&candidate->variant) != variant_has_user_code(&leader->variant))
            return candidate;
    }
    return NULL;
}

static void promote(GPtrArray *ranking, struct candidate *candidate, guint place)
{
    guint now;
    if (g_ptr_array_find(ranking, candidate, &now) && now > place)
        g_ptr_array_insert(ranking, (gint)place, g_ptr_array_steal_index(ranking, now));
}

static double seconds_left(const struct pick *pick)
{
    return pick->deadline - pick_clock() - SECONDS_TO_REPORT;
}

static bool has_time_for(const struct pick *pick, const GPtrArray *candidates, guint count,
                         uint64_t rounds)
{
    double needed = 0;
    for (guint i = 0; i < count; i++)
        needed += pick_final_seconds(pick, screening_of(candidates->pdata[i]), rounds);
    return needed <= seconds_left(pick);
}

/* The fastest few, with the leanest and the user's own among them, as far as the time goes. */
static void choose_finalists(const struct pick *pick, GPtrArray *finalists)
{
    g_autoptr(GPtrArray) ranking = pick_ranking(pick);
    if (ranking->len == 0)
        return;
    promote(ranking, pick_leanest(ranking), 2);
    promote(ranking, best_of_other_kind(ranking), 1);
    g_ptr_array_add(finalists, ranking->pdata[0]);
    for (guint count = 2; count <= MIN(ranking->len, MAX_FINALISTS); count++) {
        /* One rival is worth having even for a few rounds. */
        if (!has_time_for(pick, ranking, count, count == 2 ? 1 : LEAST_FINAL_ROUNDS))
            break;
        g_ptr_array_add(finalists, ranking->pdata[count - 1]);
    }
}

/* Every finalist runs every round, so that any two of them can be compared afterwards. */
static struct method final_method(const struct pick *pick, const GPtrArray *finalists)
{
    struct method method = pick->method;
    method.comparisons = MAX(finalists->len - 1, 1);
    if (!has_time_for(pick, finalists, finalists->len, 1))
        return (struct method){.once = true, .max_memory = method.max_memory, .comparisons = 1};

    const bool goes_on =
        finalists->len > 1 && has_time_for(pick, finalists, finalists->len, LEAST_FINAL_ROUNDS + 1);
    const uint64_t most = method.rounds ? method.rounds : MOST_ROUNDS;
    method.rounds = goes_on ? most : MIN(most, LEAST_FINAL_ROUNDS);
    method.max_time = seconds_left(pick);
    for (guint i = 0; i < finalists->len; i++) {
        const struct screening *screening = screening_of(finalists->pdata[i]);
        method.max_time -= SAFETY * preparing_seconds(pick, screening);
        if (goes_on) /* a later batch may start just before the deadline */
            method.max_time -= batch_seconds(screening);
    }
    return method;
}

static bool has_failed(const struct candidate *candidate)
{
    return candidate->screenings[SCALE_SAMPLE].outcome == OUTCOME_FAILED ||
           candidate->screenings[SCALE_FULL].outcome == OUTCOME_FAILED;
}

/* One result for each cause, since a broken hash fails in every table. */
static void add_failures(const struct pick *pick, struct trial *trial)
{
    g_autoptr(GHashTable) causes = g_hash_table_new(g_str_hash, g_str_equal);
    EACH (const struct candidate, candidate, pick->space.candidates) {
        if (!has_failed(candidate) || !candidate->problem ||
            trial_result(trial, candidate->variant.name) ||
            !g_hash_table_add(causes, candidate->problem))
            continue;
        struct result *stopped = trial_add_result(trial, candidate->variant.name);
        axes_describe(&candidate->variant, pick->tracks[SCALE_FULL].job->workload, stopped->axes);
        result_stop(stopped, STATUS_FAILED, "%s", candidate->problem);
    }
}

static bool fail_without_finalist(const struct pick *pick, GError **error)
{
    EACH (const struct candidate, candidate, pick->space.candidates)
        if (has_failed(candidate) || screening_of(candidate)->outcome == OUTCOME_TOO_LARGE)
            return lab_fail(error, "no variant could be timed; %s failed: %s",
                            candidate->variant.name, candidate->problem);
    return lab_fail(error, "no variant finished a run in time; raise --max-time, or allow other "
                           "values of --hash and --index");
}

bool pick_run_final(struct pick *pick, GPtrArray *finalists, GError **error)
{
    choose_finalists(pick, finalists);
    if (finalists->len == 0)
        return fail_without_finalist(pick, error);
    struct job *job = pick->tracks[SCALE_FULL].job;
    g_autoptr(Comparison) final =
        comparison_new(job->workload->name, final_method(pick, finalists), pick->workspace);
    EACH (const struct candidate, candidate, finalists)
        comparison_add(final, &candidate->variant, job);
    if (!comparison_run(final, pick->experiment, error))
        return false;
    add_failures(pick, final->trial);
    return true;
}
