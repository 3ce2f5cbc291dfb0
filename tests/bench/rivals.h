/* Other people's code, as subjects of lab's timer. Their digest is the population. */
#pragma once

#include "lab/measure/timer/timer.h"
#include "life/patterns/pattern.h"
#include "tests/bench/peers.h"
#include "workloads/workload.h"

struct rival {
    struct subject subject;
    const char *name;
    const struct job *job;
    uint64_t *peak_bytes; /* shared with the timer's child */

    const struct peer *peer;

    const char *pattern_file; /* for Golly */
    uint64_t population;
};

struct rival peer_rival(const struct peer *peer, const struct job *job);
/* Writes the job's pattern to `pattern_file`. */
bool golly_rival(struct rival *rival, const char *algorithm, const struct job *job,
                 const char *pattern_file, GError **error);
