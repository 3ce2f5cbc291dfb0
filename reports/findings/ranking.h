/* The winner of a final: a trial in which every variant ran every round. */
#pragma once

#include "reports/results.h"

struct ranking {
    struct trial *trial;
    double alpha;                  /* of one comparison */
    const struct result *winner;   /* NULL if no result has a time */
    const struct result *exported; /* the best that has a TEXT_PICK_EXPORT, or NULL */
};

/*
 * Gives each timed result its TEXT_PICK_PLACE. The first that is not fragile wins, unless another
 * such is shown to be faster.
 */
struct ranking ranking_judge(struct trial *trial, double alpha);
/* Whether it came first, in a final with enough rounds for a verdict. */
bool ranking_is_winner(const struct result *result);
/* With `is_against`, the baseline is the user's table. */
void ranking_add_findings(struct experiment *experiment, const struct ranking *ranking,
                          bool is_against);
