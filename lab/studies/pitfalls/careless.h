/*
 * Ways of timing that the paired rounds rule out. Each times one variant on one job, so its
 * variants are only names for its series, and every sample is a single run.
 */
#pragma once

#include "lab/studies/study.h"

/* Two series: a run after a warm-up, and the first run in a new process. */
comparison_measure careless_first_run;
/* Two series that take turns. */
comparison_measure careless_interleaved;
/* Two series, each in a process of its own, one after the other. */
comparison_measure careless_sequential;
/* One series for each of the code's offsets into a cache line. */
comparison_measure careless_offsets;
/* Two series on one core: alone, and beside a thread that spins. */
comparison_measure careless_neighbour;

/* The hash kernel as it is often written, in ways that let the compiler remove the work. */
extern const struct workload unused_result_workload, constant_key_workload;
