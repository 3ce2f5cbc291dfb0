/*
 * Ways of timing that the paired rounds rule out. Each times one variant on one job, so its
 * entrants are only names for its series, and every sample is a single run.
 */
#pragma once

#include "lab/studies/study.h"

/* Two series: a run after a warm-up, and the first run in a new process. */
part_measure drill_first_run;
/* Two series that take turns. */
part_measure drill_interleaved;
/* Two series, each in a process of its own, one after the other. */
part_measure drill_sequential;
/* One series for each of the code's offsets into a cache line. */
part_measure drill_offsets;
/* Two series on one core: alone, and beside a thread that spins. */
part_measure drill_neighbour;
