/* How to make by hand what the remedies for divisions and calls would have patched. */
#pragma once

#include "reports/finding.h"

struct reciprocal_by_hand {
    const char *site;
    const GPtrArray *divisors; /* the commonest first; there may be none */
    bool is_constant;          /* the first was the divisor all through the run */
};
extern const struct finding_kind reciprocal_by_hand;

struct direct_call_by_hand {
    const char *site, *target;
    double frequency; /* of that target among the calls */
};
extern const struct finding_kind direct_call_by_hand;
