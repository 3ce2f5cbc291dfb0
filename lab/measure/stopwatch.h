/* Times one run of an attempt. */
#pragma once

#include "workloads/workload.h"

struct timing {
    double cpu_ns, wall_ns;
};

/* Call once in a process that will time, before it starts any attempt. */
void stopwatch_prepare(void);
/* Runs a started attempt and concludes it. Only the run is timed. */
bool stopwatch_run(struct attempt *attempt, struct timing *timing, GError **error);

/* The CPU time of this thread, and how much of it passes between two readings. */
int64_t stopwatch_cpu_ns(void);
double stopwatch_reading_ns(void);
