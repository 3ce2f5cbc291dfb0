/* The oracle: Life on a sorted array, with no hash table and no generated code. */
#pragma once

#include "life/cells.h"
#include "life/rule.h"

/* `cells` is sorted, and so is the result. */
GArray *reference_run(const GArray *cells, struct rule rule, uint64_t generations, GError **error);
/* Every cell that has a live neighbour. */
GArray *reference_neighbourhood(const GArray *cells);
