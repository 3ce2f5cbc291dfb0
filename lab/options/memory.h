/* The limit on the memory that a workload may hold. */
#pragma once

#include "lab/options/arguments.h"

extern const struct flag_group memory_flags;

bool memory_limit_from_flags(const struct arguments *arguments, uint64_t *bytes, GError **error);

/* `membership` is the text of /proc/self/cgroup. UINT64_MAX if no group sets a limit. */
uint64_t control_group_limit(const char *membership, const char *mount);
