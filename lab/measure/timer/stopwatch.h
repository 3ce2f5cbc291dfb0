/* The clocks of a process that times. */
#pragma once

#include "reports/results.h"

struct timing {
    double cpu_ns, wall_ns;
    double page_faults;
    double peak_rss;  /* in bytes, of a whole program; otherwise 0 */
    double kernel_ns; /* the part of a whole program's CPU time that the kernel took */
};

/* Adds it to the result's samples. */
void timing_record(struct timing timing, struct result *result);

/* Adds `share` of the part to the sum. */
void timing_add(struct timing *sum, struct timing part, double share);

struct stopwatch {
    int64_t reading, page_faults, wall, cpu;
};
struct stopwatch stopwatch_start(void);
struct timing stopwatch_stop(struct stopwatch started);

/* The CPU time of this thread, and how much of it passes between two readings. */
int64_t stopwatch_cpu_ns(void);
double stopwatch_reading_ns(void);
