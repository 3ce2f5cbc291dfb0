/* What a reader needs to know about the machine behind a run. */
#pragma once

#include "reports/results.h"

/* Fills in the run's machine, and warns of what threatens its times. */
void machine_describe(struct run *run);
/* The warnings alone, from the machine as the run describes it. */
void machine_warn(struct run *run);
