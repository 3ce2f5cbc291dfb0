/* Whether a variant is what it was in an earlier run. */
#pragma once

#include "reports/results.h"

enum code { CODE_UNKNOWN, CODE_SAME, CODE_CHANGED };

enum code code_of(const struct result *old, const struct result *new);
/* False for a figure that a repeated run need not repeat. */
bool count_differs(const struct result *old, const struct result *new, enum figure figure);
