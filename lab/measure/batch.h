/* A batch of paired rounds, in a fresh process. */
#pragma once

#include "lab/measure/comparison.h"

struct batch {
    struct contest *contest;
    const GPtrArray *runners; /* the contenders that take part */
    uint64_t first_round, rounds;
    uint64_t repeats; /* runs of each copy in a round */
    int64_t deadline; /* in monotonic microseconds: no round starts that would end after it */
};

/*
 * Adds a sample to each runner's result for every round that was completed. If a runner crashes or
 * gives a wrong result, it is stopped and no sample is added.
 */
bool batch_run(const struct batch *batch, GError **error);
