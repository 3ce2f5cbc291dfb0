#pragma once

#include "life/engines/engine.h"
#include "life/reference.h"

const struct engine *engine_named(const char *name);
/* The reference Life on bare cells. */
GArray *reference_run(const GArray *cells, struct rule rule, uint64_t generations, GError **error);
