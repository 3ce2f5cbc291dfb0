/* The registry of tables. */
#include "jit/tables/table.h"

#include "jit/peers/peer.h"

const struct table *const tables[] = {&linear_table, &quadratic_table, &robin_hood_table,
                                      &swiss_table,  &bucket_table,    &chained_table,
                                      NULL};

static const struct table *find(const struct table *const *registry, const char *name)
{
    while (*registry && !g_str_equal((*registry)->name, name))
        registry++;
    return *registry;
}

const struct table *table_named(const char *name)
{
    const struct table *built_in = find(tables, name);
    return built_in ? built_in : find(peer_tables, name);
}

bool table_is_built_in(const struct table *table)
{
    return find(tables, table->name) == table;
}
