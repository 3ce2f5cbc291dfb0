/* The order of the candidates, as their screenings have it. */
#include <math.h>

#include "lab/pick/pick.h"

/* Other growth or pages must win by this factor, or noise would complicate the header. */
static const double PLAIN_PREFERENCE = 1.03;
/* A finalist for its memory must save this share; within the second, two count as equally lean. */
static const double WORTHWHILE_SAVING = 0.15, EQUALLY_LEAN = 0.1;

static double weighted_ns(const struct pick_candidate *candidate, enum scale scale)
{
    return candidate->screenings[scale].ns * (candidate->parts[PART_MEMORY] ? PLAIN_PREFERENCE : 1);
}

static int by_merit(const void *left, const void *right, void *scale)
{
    const struct pick_candidate *a = *(struct pick_candidate *const *)left,
                                *b = *(struct pick_candidate *const *)right;
    const double one = weighted_ns(a, *(enum scale *)scale),
                 other = weighted_ns(b, *(enum scale *)scale);
    const int fragility = a->robustness.is_fragile - b->robustness.is_fragile;
    return fragility ? fragility : (one > other) - (one < other);
}

/* Capacities come in steps, so two load factors often give the very same table. */
static bool are_twins(const struct pick_candidate *a, const struct pick_candidate *b,
                      enum scale scale)
{
    return differs_only_in(PART_LAYOUT, a, b) && a->variant.table == b->variant.table &&
           a->screenings[scale].bytes == b->screenings[scale].bytes;
}

GPtrArray *pick_ranking(const struct pick *pick, enum scale scale)
{
    g_autoptr(GPtrArray) timed = g_ptr_array_new();
    EACH (struct pick_candidate, candidate, pick->candidates)
        if (candidate->screenings[scale].end == SCREENING_TIMED)
            g_ptr_array_add(timed, candidate);
    g_ptr_array_sort_with_data(timed, by_merit, &scale);
    GPtrArray *ranking = g_ptr_array_new();
    EACH (struct pick_candidate, candidate, timed) {
        bool is_twin = false;
        EACH (const struct pick_candidate, faster, ranking)
            is_twin |= are_twins(faster, candidate, scale);
        if (!is_twin)
            g_ptr_array_add(ranking, candidate);
    }
    return ranking;
}

static double bytes_of(const struct pick_candidate *candidate)
{
    return candidate->screenings[SCALE_FULL].bytes;
}

struct pick_candidate *pick_leanest(const GPtrArray *ranking)
{
    double least = INFINITY;
    EACH (const struct pick_candidate, candidate, ranking)
        if (!candidate->robustness.is_fragile)
            least = MIN(least, bytes_of(candidate));
    const double most =
        MIN(least * (1 + EQUALLY_LEAN), bytes_of(ranking->pdata[0]) * (1 - WORTHWHILE_SAVING));
    EACH (struct pick_candidate, candidate, ranking)
        if (!candidate->robustness.is_fragile && bytes_of(candidate) <= most)
            return candidate;
    return NULL;
}
