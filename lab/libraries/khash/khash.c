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

const struct table_library khash_library = {
    .package = "libhts-dev",
    .peers = peers,
};
