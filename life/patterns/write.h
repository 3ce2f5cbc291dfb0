/* Patterns as text that keeps their position and rule. */
#pragma once

#include "life/cells.h"
#include "life/rule.h"

/* Golly's extended RLE. */
GString *write_rle(const GArray *cells, struct rule rule);
/* A picture grows with the area and not the population, so this fails past `max_bytes`. */
GString *write_plaintext(const GArray *cells, struct rule rule, uint64_t max_bytes, GError **error);
