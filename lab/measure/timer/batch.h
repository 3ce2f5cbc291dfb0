/* A batch of paired rounds, with each subject in a fresh process. */
#pragma once

#include "lab/measure/timer/timer.h"

/* What each subject does in one round. It is the same for all, so that it favours none. */
struct round {
    uint32_t passes;  /* one after the other, each starting on another copy */
    uint64_t repeats; /* runs in a pass; only whole runs are repeated */
    uint32_t slices;  /* of a run */
    uint32_t turns;   /* in which a run's slices are played, with the other subjects in between */
    bool rotates;     /* each slice goes to the next copy */
};

struct round round_for(const GPtrArray *subjects);

struct batch {
    struct workspace *workspace;
    const char *label;
    const GPtrArray *subjects;
    enum heap heap;
    struct round round;
    uint64_t first_round, rounds;
    int64_t deadline; /* in monotonic microseconds: no round starts that would end after it */
};

/*
 * Adds a sample to each subject's result for every round that was completed. If a subject crashes
 * or gives a wrong result, it is stopped and no sample is added.
 */
bool batch_run(const struct batch *batch, GError **error);
