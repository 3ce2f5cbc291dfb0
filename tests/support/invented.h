/* Results with invented measurements, for tests of what is said about them. */
#pragma once

#include "reports/findings/findings.h"
#include "tests/support/support.h"

/* Of 1000 units of a workload in the registry. */
struct trial *invented_trial(struct experiment *experiment, const char *workload);
/* Takes `ns` in each of 30 rounds, and is judged against the trial's first result. */
struct result *invented_result(struct trial *trial, const char *variant, double ns);

/* The first finding of the kind, which must be there. */
const struct finding *finding_of(const struct experiment *experiment, enum finding_kind kind);
/* A line for each finding. */
char *findings_text(const struct experiment *experiment);
