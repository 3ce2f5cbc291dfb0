/* Records the table operations of a job's own generated code as a trace. */
#pragma once

#include "workloads/workload.h"

/*
 * Runs the job once on the engine, building in `folder`. Maps are numbered as they are defined, and
 * what the job does to set itself up is marked as untimed.
 */
bool trace_record(const struct job *job, const struct engine *engine, const char *path,
                  const char *folder, uint64_t max_memory, GError **error);
