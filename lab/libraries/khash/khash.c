/* klib's khash. */
#include "jit/support/embed.h"
#include "lab/libraries/library.h"

EMBED(khash_adapter, "lab/libraries/khash/replay.inc");

static const struct peer peers[] = {
    {
        .name = "khash",
        .summary = "klib's khash, as htslib ships it",
        .header = "htslib/khash.h",
        .adapter = khash_adapter,
        .has_decrement = true,
    },
    {NULL},
};

static const struct map_code code[] = {
    {"khash_t(\\1)", "^kh_(?:get|put|del|resize|init|clear|destroy)_(\\w+)$"},
    {"\\1", .definitions = "\\bKHASH[LE]_\\w*INIT\\s*\\([^,]*,\\s*(\\w+)"},
    {"khash", "^__ac_", "/khashl?\\.h$"},
    {0},
};

const struct table_library khash_library = {
    .package = "libhts-dev",
    .peers = peers,
    .code = code,
};
