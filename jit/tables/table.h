/* Table designs. A new one is a file with a struct table and a row in registry.c. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct map_type;
struct variant;

/* What must be said beside a variant's results, since they would mislead without it. */
enum caveat { NO_CAVEAT, CAVEAT_KEYS_COMPARED_SINGLY, CAVEAT_CODE_FOR_EACH_PRIME };

struct table {
    const char *name, *summary;
    double default_load;
    bool values_stay;   /* where they are, until they are erased */
    bool has_own_slots; /* it chooses them and its load, and lab counts nothing inside it */
    bool has_own_hash;  /* and its own equality, so it never calls the variant's */
    bool may_own_texts; /* with slots of its own, it still copies texts unless they are viewed */
    /* Fills in the type's layout and operations. */
    void (*define)(struct map_type *type);
    /* Optional: refuses a variant that the table cannot serve. */
    bool (*check)(const struct variant *variant, GError **error);
    enum caveat (*caveat)(const struct variant *variant); /* optional */
    /* Only for a user's table: an absolute path, and what user_options_in gives. */
    const char *file, *options;
    const struct probing *probing; /* for slots_define */
};

extern const struct table *const tables[]; /* ends with NULL */

extern const struct table linear_table, quadratic_table, robin_hood_table, swiss_table,
    bucket_table, chained_table;
