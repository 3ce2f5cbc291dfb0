/* The oracle: Life on a sorted array, with no hash table and no generated code. */
#pragma once

#include "life/patterns/pattern.h"

/* The sorted cells of a later generation. Keeps to the pattern's limit and tells its watcher. */
GArray *reference_evolve(const struct pattern *pattern, uint64_t generations, GError **error);
/* Every cell that has a live neighbour. */
GArray *reference_neighbourhood(const GArray *cells);
