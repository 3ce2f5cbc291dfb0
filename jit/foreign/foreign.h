/*
 * The binding for tables that are written in C or C++. A module that uses one is printed as C and
 * compiled in one unit with it, so that the compiler inlines just what it would in a program.
 */
#pragma once

#include "jit/generator.h"
#include "jit/tables/table.h"

struct foreign_table {
    struct table table; /* whose `define` is foreign_define */
    bool is_cxx;
    /* Follows adapter.inc, which says what it defines, once for each type of map. */
    const char *adapter;
    /* Optional: appends what the adapter needs before it, once. */
    void (*append_prelude)(GString *unit, const struct generator *generator);
    /* Optional: adds options for the compiler and the linker. */
    void (*add_flags)(const struct table *table, GStrvBuilder *words);
};

/* ---- map.c ---- */

void foreign_define(struct map_type *type);
/* NULL for a table that lab generates. */
const struct foreign_table *foreign_table_of(const struct table *table);

/* ---- compile.c ---- */

/* Whether the module is for foreign_write_assembly: libgccjit cannot compile it. */
bool foreign_is_used(const struct generator *generator);
bool foreign_write_assembly(const struct generator *generator, const char *path, GError **error);
/* Adds what the table needs to a linker's command line, if it is foreign. */
void foreign_add_libraries(const struct table *table, GStrvBuilder *driver);
