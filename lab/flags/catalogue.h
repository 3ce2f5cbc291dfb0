/* Every registry seen the same way, for flags, messages, help and `lab list`. */
#pragma once

#include "jit/variant.h"

/* The name is NULL past the last one. */
typedef struct choice catalogue(size_t index);

/* Defines a catalogue over an array of pointers, or of structs, that have a name and a summary. */
#define CATALOGUE_OF_POINTERS(function, registry)                                    \
    struct choice function(size_t index)                                             \
    {                                                                                \
        if (!(registry)[index])                                                      \
            return (struct choice){NULL, NULL};                                      \
        return (struct choice){(registry)[index]->name, (registry)[index]->summary}; \
    }
#define CATALOGUE_OF_ROWS(function, rows)                                  \
    struct choice function(size_t index)                                   \
    {                                                                      \
        return (struct choice){(rows)[index].name, (rows)[index].summary}; \
    }

catalogue command_at, hash_at, table_at, peer_at, engine_at, workload_at, format_at, pattern_at,
    key_source_at, key_type_at, equality_at, capacity_at, index_at, growth_at, pages_at, rem_at,
    call_at, isa_at, stages_at, heap_at, remedy_at;

/* One of lab's own tables, or a peer; NULL if there is none. */
const struct table *table_named(const char *name);

char **catalogue_all(catalogue *at);
/* "a, b, c" */
char *catalogue_names(catalogue *at);
/* Fails with a usage error that names the flag and lists the valid names. */
bool catalogue_find(catalogue *at, const char *flag, const char *name, size_t *index,
                    GError **error);
