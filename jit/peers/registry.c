/* The registry of peers. */
#include "jit/peers/peer.h"
#include "jit/support/embed.h"

EMBED(container_adapter, "jit/peers/adapters/container.inc");
EMBED(glib_adapter, "jit/peers/adapters/glib.inc");
EMBED(khash_adapter, "jit/peers/adapters/khash.inc");
EMBED(uthash_adapter, "jit/peers/adapters/uthash.inc");

static bool check(const struct variant *variant, GError **error)
{
    return peer_check_installed(variant->table, error);
}

static const char *caveat(const struct variant *variant)
{
    return peer_of(variant->table)->caveat;
}

#define TABLE(name, summary) \
    .table = {name, summary, .define = peer_define, .check = check, .caveat = caveat}
#define ITS_OWN "This table's hash and growth are its own, and its probes are not counted."

static const struct peer std_peer = {
    TABLE("std", "libstdc++'s std::unordered_map"),
    .package = "g++",
    .header = "unordered_map",
    .adapter = container_adapter,
    .container = "std::unordered",
    .caveat = ITS_OWN,
};

static const struct peer boost_peer = {
    TABLE("boost", "boost::unordered_flat_map"),
    .package = "libboost1.81-dev (or a later libboost-dev)",
    .header = "boost/unordered/unordered_flat_map.hpp",
    .adapter = container_adapter,
    .container = "boost::unordered_flat",
    .caveat = ITS_OWN,
};

static const struct peer boost_node_peer = {
    TABLE("boost-node", "boost::unordered_map, whose entries never move"),
    .package = "libboost1.81-dev (or a later libboost-dev)",
    .header = "boost/unordered/unordered_map.hpp",
    .adapter = container_adapter,
    .container = "boost::unordered",
    .caveat = ITS_OWN,
};

static const struct peer abseil_peer = {
    TABLE("abseil", "absl::flat_hash_map"),
    .package = "libabsl-dev",
    .header = "absl/container/flat_hash_map.h",
    .module = "absl_flat_hash_map",
    .adapter = container_adapter,
    .container = "absl::flat_hash",
    .caveat = ITS_OWN,
};

static const struct peer glib_peer = {
    TABLE("glib", "GLib's GHashTable"),
    .package = "libglib2.0-dev",
    .header = "glib.h",
    .module = "glib-2.0",
    .adapter = glib_adapter,
    .caveat = ITS_OWN " It cannot reserve room. Each entry is an allocation, unless a recorded "
                      "program used g_direct_hash.",
};

static const struct peer khash_peer = {
    TABLE("khash", "klib's khash, as htslib ships it"),
    .package = "libhts-dev",
    .header = "htslib/khash.h",
    .adapter = khash_adapter,
    .caveat = ITS_OWN,
};

static const struct peer uthash_peer = {
    TABLE("uthash", "uthash"),
    .package = "uthash-dev",
    .header = "uthash.h",
    .adapter = uthash_adapter,
    .caveat = ITS_OWN " Each entry is an allocation, and it cannot reserve room.",
};

const struct table *const peer_tables[] = {
    &std_peer.table,   &boost_peer.table,  &abseil_peer.table,     &glib_peer.table,
    &khash_peer.table, &uthash_peer.table, &boost_node_peer.table, NULL,
};

bool table_is_peer(const struct table *table)
{
    return table->define == peer_define;
}

const struct peer *peer_of(const struct table *table)
{
    g_assert(table_is_peer(table));
    return (const struct peer *)table;
}
