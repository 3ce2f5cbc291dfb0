/* Golly, as a subject of lab's timer. Its digest is the population. */
#pragma once

#include "lab/measure/timer/timer.h"
#include "life/patterns/pattern.h"
#include "workloads/workload.h"

struct rival {
    struct subject subject;
    const char *name;
    const struct job *job;
    const char *pattern_file;
    uint64_t population;
};

/* Writes the job's pattern to `pattern_file`. */
bool golly_rival(struct rival *rival, const char *algorithm, const struct job *job,
                 const char *pattern_file, GError **error);
