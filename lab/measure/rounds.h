/* How many rounds to run, and when to look at them. docs/method.md gives the reasons. */
#pragma once

#include "lab/measure/comparison.h"

/* Times the verified contenders and gives each its verdict. */
bool rounds_run(struct contest *contest, GError **error);
