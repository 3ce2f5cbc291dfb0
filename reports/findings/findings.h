/* The plain sentences that sum up an experiment. */
#pragma once

#include "reports/results.h"

/* Adds to the experiment's findings what its results show, and explains each verdict. */
void findings_add(struct experiment *experiment);
