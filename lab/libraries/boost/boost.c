/* Boost.Unordered. */
#include "jit/support/embed.h"
#include "lab/libraries/library.h"

EMBED(boost_traits, "lab/libraries/boost/traits.inc");

static const struct container flat = {
    .map = "boost::unordered_flat_map",
    .set = "boost::unordered_flat_set",
    .hash = "boost::hash",
    .map_header = "boost/unordered/unordered_flat_map.hpp",
    .set_header = "boost/unordered/unordered_flat_set.hpp",
    .traits = boost_traits,
};

static const struct container nodes = {
    .map = "boost::unordered_map",
    .set = "boost::unordered_set",
    .hash = "boost::hash",
    .map_header = "boost/unordered/unordered_map.hpp",
    .set_header = "boost/unordered/unordered_set.hpp",
    .traits = boost_traits,
};

static const struct peer peers[] = {
    {
        .name = "boost",
        .summary = "boost::unordered_flat_map",
        .container = &flat,
    },
    {
        .name = "boost-node",
        .summary = "boost::unordered_map, whose entries never move",
        .entries_stay = true,
        .container = &nodes,
    },
    {NULL},
};

static const struct map_code code[] = {
    {"\\1", "^(boost::(?:unordered::)?unordered_\\w*map)::", .arguments = 2},
    {"\\1", "^(boost::(?:unordered::)?unordered_\\w*set)::", .arguments = 1},
    {"boost::unordered", "^boost::unordered::", "/boost/(unordered|container_hash)/"},
    {0},
};

const struct table_library boost_library = {
    .package = "libboost1.81-dev (or a later libboost-dev)",
    .peers = peers,
    .code = code,
};
