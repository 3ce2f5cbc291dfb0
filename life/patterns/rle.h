/* Run-length encoded patterns. */
#pragma once

#include "life/pattern.h"

/* Adds the cells to the pattern, and sets its rule if the header has one. */
bool rle_parse(const char *text, struct pattern *pattern, GError **error);
