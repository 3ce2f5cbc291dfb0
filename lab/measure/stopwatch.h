/* Times one run of an attempt. */
#pragma once

#include "workloads/workload.h"

struct lap {
    double cpu_ns, wall_ns;
};

/* Call once in a process that will time, before it starts any attempt. */
void stopwatch_prepare(void);
/* Runs a started attempt and concludes it. Only the run is timed. */
bool stopwatch_run(struct attempt *attempt, struct lap *lap, GError **error);
