#include "lab/flags/catalogue.h"

#include "jit/hashes/hash.h"
#include "lab/error.h"
#include "lab/libraries/library.h"
#include "life/engines/engine.h"
#include "reports/formats/format.h"
#include "workloads/workload.h"

CATALOGUE_OF_POINTERS(hash_at, hashes)
CATALOGUE_OF_POINTERS(table_at, tables)
CATALOGUE_OF_POINTERS(engine_at, engines)
CATALOGUE_OF_POINTERS(workload_at, workloads)
CATALOGUE_OF_POINTERS(format_at, formats)
CATALOGUE_OF_ROWS(pattern_at, builtin_patterns)
CATALOGUE_OF_ROWS(key_source_at, key_source_choices)
CATALOGUE_OF_POINTERS(key_type_at, named_key_types)
CATALOGUE_OF_ROWS(equality_at, equality_choices)
CATALOGUE_OF_ROWS(capacity_at, capacity_choices)
CATALOGUE_OF_ROWS(index_at, index_choices)
CATALOGUE_OF_ROWS(growth_at, growth_choices)
CATALOGUE_OF_ROWS(pages_at, pages_choices)
CATALOGUE_OF_ROWS(rem_at, rem_choices)
CATALOGUE_OF_ROWS(call_at, call_choices)
CATALOGUE_OF_ROWS(isa_at, isa_choices)
CATALOGUE_OF_ROWS(stages_at, stages_choices)

struct choice peer_at(size_t index)
{
    const struct peer *peer = peer_numbered(index);
    return peer ? (struct choice){peer->name, peer->summary} : (struct choice){NULL, NULL};
}

const struct table *table_named(const char *name)
{
    for (const struct table *const *table = tables; *table; table++)
        if (g_str_equal((*table)->name, name))
            return *table;
    const struct peer *peer = peer_named(name);
    return peer ? peer_table(peer) : NULL;
}

char **catalogue_all(catalogue *at)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (size_t i = 0; at(i).name; i++)
        g_strv_builder_add(names, at(i).name);
    return g_strv_builder_end(names);
}

char *catalogue_names(catalogue *at)
{
    g_auto(GStrv) names = catalogue_all(at);
    return g_strjoinv(", ", names);
}

bool catalogue_find(catalogue *at, const char *flag, const char *name, size_t *index,
                    GError **error)
{
    for (*index = 0; at(*index).name; ++*index)
        if (g_str_equal(at(*index).name, name))
            return true;
    g_autofree char *names = catalogue_names(at);
    return usage_fail(error, "--%s: '%s' is unknown; choose from %s", flag, name, names);
}
