#include "tests/support/life.h"

const struct engine *engine_named(const char *name)
{
    for (const struct engine *const *engine = engines; *engine; engine++)
        if (g_str_equal((*engine)->name, name))
            return *engine;
    return NULL;
}

GArray *reference_run(const GArray *cells, struct rule rule, uint64_t generations, GError **error)
{
    const struct pattern bare = {
        .cells = (GArray *)cells, .rule = rule, .limit = DEFAULT_CELL_LIMIT};
    return reference_evolve(&bare, generations, error);
}
