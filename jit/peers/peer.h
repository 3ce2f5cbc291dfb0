/*
 * Other people's tables. A module that uses one is printed as C and compiled in one unit with the
 * library, so that the compiler inlines just what it would in a program.
 */
#pragma once

#include "jit/generator.h"
#include "jit/tables/table.h"

struct peer {
    struct table table;
    const char *package, *header; /* Debian's, and one that shows it to be installed */
    const char *module;           /* pkg-config's name for it; NULL if it is all headers */
    const char *adapter;          /* follows adapters/common.inc, once for each type of map */
    const char *container;        /* for C++: the namespace and the start of NAME_map, NAME_set */
    const char *caveat;
};

/* ---- registry.c ---- */

extern const struct table *const peer_tables[]; /* ends with NULL */
/* What `--table=peers` stands for. */
#define USUAL_PEERS "std,boost,abseil,glib,khash,uthash"

bool table_is_peer(const struct table *table);
const struct peer *peer_of(const struct table *table);

/* ---- map.c ---- */

void peer_define(struct map_type *type);

/* ---- compile.c ---- */

/* The error names the missing package. */
bool peer_check_installed(const struct table *table, GError **error);
/* Whether the module is for peer_write_assembly: libgccjit cannot compile it. */
bool peer_is_used(const struct generator *generator);
bool peer_write_assembly(const struct generator *generator, const char *path, GError **error);
/* Adds what the table needs to a linker's command line, if it is a peer. */
void peer_add_libraries(const struct table *table, GStrvBuilder *driver);
