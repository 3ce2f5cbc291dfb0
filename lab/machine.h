#pragma once

#include "reports/results.h"

/* Fills in the run's machine. */
void machine_describe(struct run *run);
