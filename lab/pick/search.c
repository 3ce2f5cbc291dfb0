/*
 * The stages of the search. Each varies one part around the best so far, and the time of an untried
 * combination is then predicted from its parts.
 */
#include <math.h>

#include "lab/pick/pick.h"

enum { HEAT_SIZE = 10, HEATS = 3, AMPLE_FINAL_ROUNDS = 40 };
/* A combination predicted to take this many times as long as the best is not worth a build. */
static const double CLEAR_LOSS = 1.2;
static const double MOST_FOR_FINAL = 0.6, LEAST_TIME_LIMIT = 2;
/* The share of the search's time by which each stage ends. What one saves goes to the next. */
static const double TABLES_END = 0.45, PAIRS_END = 0.6, SHAPES_END = 0.8, PREDICTED_END = 0.9;

struct search {
    struct pick *pick;
    double started, seconds;
    double *pair_ns;  /* on one shape; INFINITY for a loser, and 0 where unknown */
    double *shape_ns; /* with the best pair */
};

/* A candidate that waits to be screened. */
struct entry {
    struct candidate *candidate;
    double rank; /* the lowest goes first */
};

static struct candidate *candidate_at(const struct pick *pick, guint index)
{
    return pick->space.candidates->pdata[index];
}

static bool is_untried(const struct candidate *candidate, enum scale scale)
{
    return candidate->screenings[scale].outcome == OUTCOME_UNTRIED;
}

static double ns_of(const struct candidate *candidate, enum scale scale)
{
    const struct screening *screening = &candidate->screenings[scale];
    if (is_untried(candidate, scale))
        return 0;
    return screening->outcome == OUTCOME_TIMED ? screening->ns : INFINITY;
}

static GArray *queue_new(void)
{
    return g_array_new(false, false, sizeof(struct entry));
}

static void queue_add(GArray *queue, struct candidate *candidate, double rank)
{
    g_array_append_vals(queue, &(struct entry){candidate, rank}, 1);
}

static int compare_ranks(const void *left, const void *right)
{
    const double a = ((const struct entry *)left)->rank, b = ((const struct entry *)right)->rank;
    return (a > b) - (a < b);
}

/* Capacities are powers of two, so two load factors often give the very same table. */
static bool are_twins(const struct candidate *a, const struct candidate *b)
{
    return a->pair == b->pair && a->variant.table == b->variant.table &&
           a->screenings[SCALE_FULL].bytes == b->screenings[SCALE_FULL].bytes;
}

GPtrArray *pick_ranking(const struct pick *pick)
{
    g_autoptr(GArray) timed = queue_new();
    for (guint i = 0; i < pick->space.candidates->len; i++)
        if (candidate_at(pick, i)->screenings[SCALE_FULL].outcome == OUTCOME_TIMED)
            queue_add(timed, candidate_at(pick, i), ns_of(candidate_at(pick, i), SCALE_FULL));
    g_array_sort(timed, compare_ranks);
    GPtrArray *ranking = g_ptr_array_new();
    for (guint i = 0; i < timed->len; i++) {
        struct candidate *candidate = g_array_index(timed, struct entry, i).candidate;
        bool is_twin = false;
        for (guint j = 0; j < ranking->len; j++)
            is_twin |= are_twins(ranking->pdata[j], candidate);
        if (!is_twin)
            g_ptr_array_add(ranking, candidate);
    }
    return ranking;
}

static struct candidate *leader(const struct pick *pick)
{
    g_autoptr(GPtrArray) ranking = pick_ranking(pick);
    return ranking->len ? ranking->pdata[0] : NULL;
}

static double seconds_until(const struct search *search, double end)
{
    return search->started + end * search->seconds - pick_clock();
}

/* Screens the queue in order of rank, until the stage's share of the time has passed. */
static bool run_stage(struct search *search, const char *name, GArray *queue, enum scale scale,
                      double end, GError **error)
{
    struct pick *pick = search->pick;
    const guint cores = g_get_num_processors();
    g_autofree struct candidate **batch = g_new(struct candidate *, cores);
    g_array_sort(queue, compare_ranks);
    for (guint i = 0; i < queue->len; i++) {
        const bool has_leader = pick->tracks[SCALE_FULL].best.outcome == OUTCOME_TIMED;
        if (has_leader ? seconds_until(search, end) < pick->tracks[scale].best.first_seconds
                       : i > 0 && pick_clock() > pick->deadline)
            break;
        progress_show(&pick->workspace->progress, "pick: %s, %u of %u; %.0f s left", name, i + 1,
                      queue->len, MAX(pick->deadline - pick_clock(), 0));
        if (i % cores == 0) {
            const guint count = MIN(cores, queue->len - i);
            for (guint j = 0; j < count; j++)
                batch[j] = g_array_index(queue, struct entry, i + j).candidate;
            screen_compile(pick, batch, count, pick->tracks[scale].job);
        }
        /* With no leader to measure against, one slow candidate must not take all the time. */
        const double left = seconds_until(search, 1);
        const double limit = has_leader ? MAX(left, 1e-3) : MAX(left / 3, LEAST_TIME_LIMIT);
        if (!screen_run(pick, batch[i % cores], scale, limit, error))
            return false;
    }
    return true;
}

/* Each table at its likeliest load, with the first pair; then other loads and pairs, if none ran.
 */
static bool try_tables(struct search *search, GError **error)
{
    const struct pick *pick = search->pick;
    const guint count = pick->space.candidates->len;
    for (guint next = 0; next < count && !leader(pick);) {
        if (next > 0 && pick_clock() > pick->deadline)
            break;
        g_autoptr(GArray) queue = queue_new();
        g_autoptr(GHashTable) tables_seen = g_hash_table_new(NULL, NULL);
        const uint32_t pair = candidate_at(pick, next)->pair;
        while (next < count && candidate_at(pick, next)->pair == pair &&
               g_hash_table_add(tables_seen, (void *)candidate_at(pick, next)->variant.table)) {
            if (is_untried(candidate_at(pick, next), SCALE_FULL))
                queue_add(queue, candidate_at(pick, next), next);
            next++;
        }
        if (!run_stage(search, "tables", queue, SCALE_FULL, TABLES_END, error))
            return false;
    }
    return true;
}

/* Every pair on the leader's shape. A hash's quality shows on a sample as well as on the whole. */
static bool try_pairs(struct search *search, uint32_t *best_pair, GError **error)
{
    const struct pick *pick = search->pick;
    const enum scale scale = pick->tracks[SCALE_SAMPLE].job ? SCALE_SAMPLE : SCALE_FULL;
    const struct candidate *anchor = leader(pick);
    g_autoptr(GArray) queue = queue_new();
    for (guint i = 0; i < pick->space.candidates->len; i++)
        if (candidate_at(pick, i)->shape == anchor->shape &&
            is_untried(candidate_at(pick, i), scale))
            queue_add(queue, candidate_at(pick, i), candidate_at(pick, i) == anchor ? 0 : i + 1);
    if (!run_stage(search, "hashes and indexes", queue, scale, PAIRS_END, error))
        return false;

    for (guint i = 0; i < pick->space.candidates->len; i++)
        if (candidate_at(pick, i)->shape == anchor->shape)
            search->pair_ns[candidate_at(pick, i)->pair] = ns_of(candidate_at(pick, i), scale);
    *best_pair = anchor->pair;
    for (uint32_t pair = 0; pair < pick->space.pairs; pair++)
        if (search->pair_ns[pair] > 0 && search->pair_ns[pair] < search->pair_ns[*best_pair])
            *best_pair = pair;
    return true;
}

/* The loads of faster tables go first, but before them one load of each table that has no time. */
static double rank_of_table(const GPtrArray *ranking, const struct table *table, GHashTable *met)
{
    EACH (const struct candidate, candidate, ranking)
        if (candidate->variant.table == table)
            return ns_of(candidate, SCALE_FULL);
    return g_hash_table_add(met, (void *)table) ? 0 : INFINITY;
}

/* Every shape with the best pair, slow tables too, since one of them may be the leanest. */
static bool try_shapes(struct search *search, uint32_t pair, GError **error)
{
    const struct pick *pick = search->pick;
    g_autoptr(GPtrArray) ranking = pick_ranking(pick);
    g_autoptr(GHashTable) met = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) queue = queue_new();
    for (guint i = 0; i < pick->space.candidates->len; i++) {
        struct candidate *candidate = candidate_at(pick, i);
        if (candidate->pair == pair && is_untried(candidate, SCALE_FULL))
            queue_add(queue, candidate, rank_of_table(ranking, candidate->variant.table, met));
    }
    if (!run_stage(search, "tables and loads", queue, SCALE_FULL, SHAPES_END, error))
        return false;
    for (guint i = 0; i < pick->space.candidates->len; i++)
        if (candidate_at(pick, i)->pair == pair)
            search->shape_ns[candidate_at(pick, i)->shape] =
                ns_of(candidate_at(pick, i), SCALE_FULL);
    return true;
}

/* The other combinations, the most promising first. Those with an untried part come last. */
static bool try_predicted(struct search *search, uint32_t best_pair, GError **error)
{
    struct pick *pick = search->pick;
    const double hopeless = CLEAR_LOSS * pick->tracks[SCALE_FULL].best.ns;
    g_autoptr(GArray) queue = queue_new();
    for (guint i = 0; i < pick->space.candidates->len; i++) {
        struct candidate *candidate = candidate_at(pick, i);
        if (!is_untried(candidate, SCALE_FULL))
            continue;
        const double pair_ns = search->pair_ns[candidate->pair],
                     shape_ns = search->shape_ns[candidate->shape];
        const double predicted = (shape_ns > 0 ? shape_ns : pick->tracks[SCALE_FULL].best.ns) *
                                 (pair_ns > 0 ? pair_ns / search->pair_ns[best_pair] : 1);
        if (predicted <= hopeless)
            queue_add(queue, candidate, pair_ns > 0 && shape_ns > 0 ? predicted : hopeless);
        else if (is_untried(candidate, SCALE_SAMPLE))
            pick->ruled_out++;
    }
    return run_stage(search, "combinations", queue, SCALE_FULL, PREDICTED_END, error);
}

/* The leaders again, close together in time, since the machine may have drifted since. */
static bool run_heats(struct search *search, GError **error)
{
    g_autoptr(GPtrArray) ranking = pick_ranking(search->pick);
    g_autoptr(GArray) queue = queue_new();
    for (guint i = 0; i < MIN(ranking->len, HEAT_SIZE); i++)
        queue_add(queue, ranking->pdata[i], i);
    for (uint32_t heat = 0; heat < HEATS && queue->len > 1; heat++)
        if (!run_stage(search, "heats", queue, SCALE_FULL, 1, error))
            return false;
    return true;
}

bool pick_search(struct pick *pick, GError **error)
{
    const double left = MAX(pick->deadline - pick_clock(), 0);
    const double for_final = MIN(MAX_FINALISTS, pick->space.candidates->len) *
                             pick_final_seconds(pick, &pick->reference, AMPLE_FINAL_ROUNDS);
    g_autofree double *pair_ns = g_new0(double, pick->space.pairs);
    g_autofree double *shape_ns = g_new0(double, pick->space.shapes);
    struct search search = {pick, pick_clock(), left - MIN(for_final, MOST_FOR_FINAL * left),
                            pair_ns, shape_ns};
    uint32_t pair;
    if (!try_tables(&search, error))
        return false;
    return !leader(pick) || (try_pairs(&search, &pair, error) && try_shapes(&search, pair, error) &&
                             try_predicted(&search, pair, error) && run_heats(&search, error));
}
