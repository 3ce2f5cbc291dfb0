/* The winner of a trial in which every variant ran every round, and how the others stand to it. */
#pragma once

#include "reports/results.h"

/*
 * Gives each timed result its TEXT_PICK_PLACE, and adds the findings: the winner, its ties and the
 * trade between speed and memory. The baseline wins unless another is shown to be faster. `alpha`
 * is that of one comparison. NULL if no result has a time.
 */
const struct result *ranking_judge(struct trial *trial, double alpha, GPtrArray *findings);
