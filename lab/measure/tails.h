/* The time of each Life generation, from passes of their own that no verdict depends on. */
#pragma once

#include "lab/measure/comparison.h"

/* Measures the verified contenders of a Life trial, unless that would take much of --max-time. */
void tails_measure(struct contest *contest);
