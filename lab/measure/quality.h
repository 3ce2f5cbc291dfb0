/* How well variants spread a set of keys: home slots, and probes in a real table. Nothing is timed.
 */
#pragma once

#include "lab/options/matrix.h"
#include "lab/session.h"
#include "workloads/keys/keys.h"

/*
 * Adds the trial `name` for a GArray of struct named_variant. `slots` is a power of two from 2, or
 * 0 for the first that is at least twice the number of keys.
 */
bool quality_measure(struct session *session, const GArray *variants, const struct keys *keys,
                     uint64_t slots, struct experiment *experiment, const char *name,
                     GError **error);
