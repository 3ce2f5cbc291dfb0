/*
 * What `lab quality` runs. It is counted and never timed, so it is not in the registry: it finds
 * every key's home slot, fills a table with the keys, and looks each one up.
 */
#pragma once

#include "workloads/workload.h"

/* The inputs' size is the number of slots: a power of two from 2, or 0 for twice the keys or more.
 */
extern const struct workload quality_workload;

/* Under a prime capacity, the next one above. */
uint64_t quality_slots(const struct job *job, const struct variant *variant);
/* The slots that the last attempt's keys call home, even from a child; then 0 until the next. */
uint64_t quality_take_occupied(struct job *job);
