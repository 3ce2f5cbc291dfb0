/* The distribution of the times of Life's generations. */
#pragma once

#include "reports/results.h"

/* No series of generations is longer than this. */
enum { GENERATION_POINTS = 256 };

struct generation {
    double ns;
    bool grew;
};

/* Sets the result's median, p99 and worst, and its series. There is at least one generation. */
void generations_record(struct result *result, const struct generation *generations, size_t count);
bool generations_worst_grew(const struct result *result);
