/* The first run of a contender, which decides whether it is timed at all. */
#pragma once

#include "lab/measure/comparison.h"

/*
 * Runs the counting build under the probe budget, then the timed build, and holds both against the
 * oracle. Under --once it runs the timed build alone, and that run is the result.
 */
bool verify(const struct contest *contest, struct contender *contender, GError **error);
/* In a child, before each later run: ends the child if a user's code takes far longer than it did.
 */
void verify_watch(const struct contender *contender);
/* False, with the cause, if a run's digest is not the contender's. */
bool verify_digest(const struct contender *contender, uint64_t digest, GError **error);
