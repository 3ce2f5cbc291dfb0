/* GLib. */
#include "jit/support/embed.h"
#include "lab/libraries/library.h"

EMBED(glib_adapter, "lab/libraries/glib/replay.inc");

static const struct peer peers[] = {
    {
        .name = "glib",
        .summary = "GLib's GHashTable",
        .cannot_reserve = true,
        .allocates_entries = true,
        .takes_direct_keys = true,
        .header = "glib.h",
        .adapter = glib_adapter,
    },
    {NULL},
};

static const struct capture capture = {
    .tables = "GLib's GHashTable",
    .condition = "with GLib as a shared library, and is not setuid",
};

static const struct map_code code[] = {
    /* What a callback of foreach or find does is the program's own work. */
    {"GHashTable", "^g_hash_table_(?!foreach|find)", .uses = "^g_hash_table_(?!foreach|find)"},
    {0},
};

const struct table_library glib_library = {
    .package = "libglib2.0-dev",
    .module = "glib-2.0",
    .peers = peers,
    .code = code,
    .capture = &capture,
};
