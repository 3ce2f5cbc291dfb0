/* What a Life job offers beyond any other. */
#pragma once

#include "workloads/workload.h"

const struct pattern *life_pattern(const struct job *job);
/* The sorted cells that the last attempt with `keep` ended on, or NULL if there was none. */
GArray *life_final_cells(const struct job *job);
