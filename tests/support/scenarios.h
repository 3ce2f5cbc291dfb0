/* Tests that are written as a user would type them: the functions test_* of a file of scenarios/.
 */
#pragma once

#include "tests/support/shell.h"

enum scenario_runs {
    AS_EVERY_USER, /* root passes most checks of access, so there each runs again without rights */
    AS_CALLER,
    SAMPLED, /* as the caller; they are slow, so a sanitized build takes every fourth */
};

/* Once in a suite. `file` is a name such as "base.sh". */
void add_scenarios(TCase *tests, const char *file, enum scenario_runs runs);
