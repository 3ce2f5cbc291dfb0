/* The reciprocal remedy from end to end. */
#include "tests/support/scenarios.h"

void add_tests(TCase *tests)
{
    add_scenarios(tests, "remedies.sh", AS_CALLER);
}
