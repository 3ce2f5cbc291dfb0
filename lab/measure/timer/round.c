/* How to cut the subjects' runs into a round. */
#include <math.h>

#include "lab/measure/timer/batch.h"

enum { MOST_SLICES = 32 };
/* A run that is shorter than this is repeated, if the slowest subject allows. */
static const double SHORTEST_PASS_NS = 1e6, LONGEST_REPEATED_PASS_NS = 20e6;

/* Rotation would make a round of one run, but one this short has too little to average over. */
static const double SHORTEST_ROUND_NS = 25e6;

struct round round_for(const GPtrArray *subjects)
{
    double fastest = INFINITY, slowest_attempt = 1, slowest = 1;
    uint32_t copies = 1, slices = MOST_SLICES, turns = MOST_SLICES;
    EACH (const struct subject, subject, subjects) {
        if (subject->result->status != STATUS_OK)
            continue;
        fastest = subject->run_ns > 0 ? MIN(fastest, subject->run_ns) : fastest;
        slowest_attempt = MAX(slowest_attempt, subject->attempt_ns);
        slowest = MAX(slowest, subject->run_ns);
        copies = MAX(copies, subject->copies);
        slices = MIN(slices, subject->most_slices);
        turns = MIN(turns, MAX(subject->most_turns, 1));
    }
    slices -= slices % copies; /* so that each copy has as many */
    const uint32_t passes = (uint32_t)fmin(ceil(SHORTEST_ROUND_NS / slowest), copies);
    if (slices > 0)
        return (struct round){passes, 1, slices, MIN(turns, slices), .rotates = true};
    if (turns > 1)
        return (struct round){copies, 1, turns, turns};
    const double repeats =
        MIN(ceil(SHORTEST_PASS_NS / fastest), floor(LONGEST_REPEATED_PASS_NS / slowest_attempt));
    return (struct round){copies, (uint64_t)MAX(repeats, 1), 1, 1};
}
