/*
 * The one binding for tables that are written in C or C++: libraries', users' and exported ones.
 * A module that uses such a table is printed as C, in one unit with the table's adapter, so that
 * the compiler inlines just what it would in a program. A user's files join it at link time.
 */
#pragma once

#include "jit/compile.h"
#include "jit/tables/table.h"

struct foreign_table {
    struct table table; /* whose `define` is foreign_define */
    bool is_cxx;        /* the adapter is */
    /* Follows adapter.inc, which says what it defines, once for each type of map. */
    const char *adapter;
    /* Which of the optional operations it defines. */
    bool has_clear, has_erase_at, has_decrement;
    bool values_are_words; /* however few bytes a map needs */
    /* Optional: appends what the adapter needs before it, once. */
    void (*append_prelude)(GString *unit, const struct generator *generator);
    /* Optional: adds options for the compiler and the linker. */
    void (*add_flags)(const struct table *table, GStrvBuilder *words);
};

/* ---- map.c ---- */

void foreign_define(struct map_type *type);
/* NULL for a table that lab generates. */
const struct foreign_table *foreign_table_of(const struct table *table);

/* ---- unit.c ---- */

/* The module of a variant with a foreign table, and that table's adapter, as one source file. */
char *foreign_unit(const struct generator *generator);

/* ---- compile.c ---- */

/* Whether the module has a foreign table or hash, so that libgccjit cannot compile it alone. */
bool foreign_is_used(const struct generator *generator);
/* Writes the file `assembly`. A build with a user's code is also linked on the way. */
bool foreign_compile(const struct build *build, const struct generator *generator,
                     const char *assembly, GError **error);
/* Adds what the variant's foreign code needs to a linker's command line. */
void foreign_add_libraries(const struct variant *variant, GStrvBuilder *driver);
