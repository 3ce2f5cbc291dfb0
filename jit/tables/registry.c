/* The registry of the tables that lab generates. */
#include "jit/tables/table.h"

const struct table *const tables[] = {&linear_table, &quadratic_table, &robin_hood_table,
                                      &swiss_table,  &bucket_table,    &chained_table,
                                      NULL};
