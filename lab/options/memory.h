/* The limit on the memory that generated code may hold. */
#pragma once

#include "lab/options/arguments.h"

extern const struct flag_group memory_flags;

bool memory_limit_from_flags(const struct arguments *arguments, uint64_t *bytes, GError **error);
