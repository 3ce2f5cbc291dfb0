/* The flags that choose a Life pattern, its rule and how long it runs. */
#pragma once

#include "lab/session.h"
#include "life/patterns/read.h"

extern const struct flag_group pattern_flags;

/* The limits; the rule is left NULL. */
bool reading_from_flags(const struct arguments *arguments, struct reading *reading, GError **error);
struct pattern *pattern_from_flags(const struct arguments *arguments, uint64_t seed,
                                   GError **error);
bool generations_from_flags(const struct arguments *arguments, uint64_t *generations,
                            GError **error);
