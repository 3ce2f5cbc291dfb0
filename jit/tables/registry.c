/* The registry of tables. */
#include "jit/tables/table.h"

#include <glib.h>

const struct table *const tables[] = {&linear_table, &quadratic_table, &robin_hood_table,
                                      &swiss_table,  &bucket_table,    NULL};

const struct table *table_named(const char *name)
{
    for (const struct table *const *table = tables; *table; table++)
        if (g_str_equal((*table)->name, name))
            return *table;
    return NULL;
}
