/* How evenly a hash spreads keys over slots, held against a random function. */
#pragma once

#include "reports/results.h"

enum spread { SPREAD_CLUSTERED, SPREAD_RANDOM, SPREAD_EVEN, SPREAD_COUNT };
extern const char *const spread_names[SPREAD_COUNT];

/* Further than this from the expectation is not put down to chance. */
enum { SPREAD_SIGMAS = 3 };

/* Sets the result's quality figures. There are at least two slots. */
void spread_record(struct result *result, uint64_t keys, uint64_t slots, uint64_t occupied);
/* Of a result that has them. */
enum spread spread_of(const struct result *result);
/* Whether the trial measured spread instead of time. */
bool spread_was_measured(const struct trial *trial);
