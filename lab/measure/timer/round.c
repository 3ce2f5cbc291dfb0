/* How to cut the subjects' runs into a round. */
#include <math.h>

#include "lab/measure/timer/batch.h"

enum { MOST_SLICES = 32 };
/* A run that is shorter than this is repeated, if the slowest subject allows. */
static const double SHORTEST_PASS_NS = 1e6, LONGEST_REPEATED_PASS_NS = 20e6;

struct round round_for(const GPtrArray *subjects)
{
    double fastest = INFINITY, slowest = 1;
    uint32_t copies = 1, slices = MOST_SLICES, turns = MOST_SLICES;
    EACH (const struct subject, subject, subjects) {
        if (subject->result->status != STATUS_OK)
            continue;
        fastest = subject->run_ns > 0 ? MIN(fastest, subject->run_ns) : fastest;
        slowest = MAX(slowest, subject->attempt_ns);
        copies = MAX(copies, subject->copies);
        slices = MIN(slices, subject->most_slices);
        turns = MIN(turns, MAX(subject->most_turns, 1));
    }
    slices -= slices % copies; /* so that each copy has as many */
    if (slices > 0)
        return (struct round){1, 1, slices, MIN(turns, slices), .rotates = true};
    if (turns > 1)
        return (struct round){copies, 1, turns, turns};
    const double repeats =
        MIN(ceil(SHORTEST_PASS_NS / fastest), floor(LONGEST_REPEATED_PASS_NS / slowest));
    return (struct round){copies, (uint64_t)MAX(repeats, 1), 1, 1};
}
