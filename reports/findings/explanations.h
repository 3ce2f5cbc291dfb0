/* Why each candidate got its verdict, from nothing but the experiment's own measurements. */
#pragma once

#include "reports/results.h"

/* An explanation is a note of a result that begins with this. */
#define EXPLANATION_PREFIX "Why: "

/* Replaces any explanations that the results have already. */
void explanations_add(struct experiment *experiment);
