/* A run's profile in its JSON: the list `profile`, and the totals in `sampling`. */
#pragma once

#include <jansson.h>

#include "reports/profile.h"

void profile_save(json_t *root, const struct profile *profile);
/* Leaves `profile` alone if the run has none. It restores all that a report shows. */
bool profile_restore(json_t *root, struct profile **profile, GError **error);
