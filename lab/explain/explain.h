/* Measurements that follow the verdicts, to find their causes. */
#pragma once

#include "lab/experiment/plan.h"

/* Counts the instructions of candidates whose verdict nothing explains yet, where that is quick. */
bool explain_by_instructions(const struct plan *plan, const struct experiment *experiment,
                             GError **error);

/* Shares each candidate's ratio out among the axes that differ, by timing the variants between. */
bool explain_by_axes(const struct comparison *comparison, GError **error);

/* Scales the shares, each by its size, so that they multiply to `ratio`. */
void shares_fit(GArray *shares, double ratio);
