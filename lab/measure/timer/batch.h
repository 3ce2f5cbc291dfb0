/* A batch of paired rounds, in a fresh process. */
#pragma once

#include "lab/measure/timer/timer.h"

struct batch {
    struct workspace *workspace;
    const char *label;
    const GPtrArray *subjects;
    uint64_t first_round, rounds;
    uint64_t repeats; /* runs of each copy in a round */
    int64_t deadline; /* in monotonic microseconds: no round starts that would end after it */
};

/*
 * Adds a sample to each subject's result for every round that was completed. If a subject crashes
 * or gives a wrong result, it is stopped and no sample is added.
 */
bool batch_run(const struct batch *batch, GError **error);
