/* Abseil's Swiss tables. */
#include "jit/support/embed.h"
#include "lab/libraries/library.h"

EMBED(abseil_traits, "lab/libraries/abseil/traits.inc");

static const struct container flat = {
    .map = "absl::flat_hash_map",
    .set = "absl::flat_hash_set",
    .hash = "absl::Hash",
    .map_header = "absl/container/flat_hash_map.h",
    .set_header = "absl/container/flat_hash_set.h",
    .traits = abseil_traits,
};

static const struct peer peers[] = {
    {
        .name = "abseil",
        .summary = "absl::flat_hash_map",
        .container = &flat,
    },
    {NULL},
};

#define INTERNAL "^absl::(\\w+::)?container_internal::"

static const struct map_code code[] = {
    {"absl::\\1", "^absl::(?:\\w+::)?((?:flat_hash|node_hash|btree)_(?:map|set))::"},
    {"absl::flat_hash_map", INTERNAL, .mentions = "FlatHashMapPolicy<"},
    {"absl::flat_hash_set", INTERNAL, .mentions = "FlatHashSetPolicy<"},
    {"absl::node_hash_map", INTERNAL, .mentions = "NodeHashMapPolicy<"},
    {"absl::node_hash_set", INTERNAL, .mentions = "NodeHashSetPolicy<"},
    {"Abseil's map or set", INTERNAL, "/absl/container/internal/(raw_hash_|btree)"},
    {0},
};

const struct table_library abseil_library = {
    .package = "libabsl-dev",
    .module = "absl_flat_hash_map",
    .peers = peers,
    .code = code,
};
