/* uthash. */
#include "jit/support/embed.h"
#include "lab/libraries/library.h"

EMBED(uthash_adapter, "lab/libraries/uthash/replay.inc");

static const struct peer peers[] = {
    {
        .name = "uthash",
        .summary = "uthash",
        .cannot_reserve = true,
        .allocates_entries = true,
        .entries_stay = true,
        .header = "uthash.h",
        .adapter = uthash_adapter,
    },
    {NULL},
};

static const struct map_code code[] = {
    {"uthash", .uses = "^HASH_(FIND|ADD|REPLACE|DEL|ITER|SO?RT|CLEAR|SELECT|VALUE)\\w*\\s*\\("},
    {0},
};

const struct table_library uthash_library = {
    .package = "uthash-dev",
    .peers = peers,
    .code = code,
};
