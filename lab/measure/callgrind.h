/* Instructions, and simulated cache and branch misses, in one run of each timed build. */
#pragma once

#include "lab/measure/comparison.h"

/* Why Callgrind cannot be used here, or NULL. */
const char *callgrind_obstacle(void);
/*
 * Counts for every subject that is still running; one that cannot be counted gets a note. With
 * --out, the profiles are kept there.
 */
bool callgrind_measure(const struct comparison *comparison, const char *study, GError **error);
/* Sets the result's figures from the text of a profile. False if it has no totals. */
bool callgrind_read_totals(const char *profile, struct result *result);
