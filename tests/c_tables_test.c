/* Programs with khash, khashl or uthash are recorded and tuned as they are. */
#include "tests/support/scenarios.h"

void add_tests(TCase *tests)
{
    add_scenarios(tests, "c_tables.sh", AS_CALLER);
}
