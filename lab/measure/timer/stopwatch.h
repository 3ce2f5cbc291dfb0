/* The clocks of a process that times. */
#pragma once

#include "reports/results.h"

struct timing {
    double cpu_ns, wall_ns;
};

/* Adds it to the result's samples. */
void timing_record(struct timing timing, struct result *result);

/* Call once in a process that will time, before it sets anything up. */
void stopwatch_prepare(void);

struct stopwatch {
    int64_t reading, wall, cpu;
};
struct stopwatch stopwatch_start(void);
struct timing stopwatch_stop(struct stopwatch started);

/* The CPU time of this thread, and how much of it passes between two readings. */
int64_t stopwatch_cpu_ns(void);
double stopwatch_reading_ns(void);
