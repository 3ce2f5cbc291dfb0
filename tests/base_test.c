#include "tests/support/scenarios.h"

void add_tests(TCase *tests)
{
    add_scenarios(tests, "base.sh", AS_EVERY_USER);
}
