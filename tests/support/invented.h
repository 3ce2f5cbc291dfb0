/* Results with invented measurements, for tests of what is said about them. */
#pragma once

#include "reports/findings/findings.h"
#include "tests/support/findings.h"

/* Of 1000 units of a workload in the registry. */
struct trial *invented_trial(struct experiment *experiment, const char *workload);
/* Takes `ns` in each of 30 rounds, and is judged against the trial's first result. */
struct result *invented_result(struct trial *trial, const char *variant, double ns);
