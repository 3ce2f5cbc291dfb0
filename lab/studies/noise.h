/* A variant against itself and against planted slowdowns, and what that says of the machine. */
#pragma once

#include "reports/results.h"

/* The results of the trial are the baseline, its twin, and then the slowdowns in rising order. */
enum { NOISE_BASELINE, NOISE_TWIN, NOISE_FIRST_PLANTED };

/* Adds the findings of the experiment's only trial. `percents` has one for each slowdown. */
void noise_conclude(struct experiment *experiment, const double *percents);
