/* The C++ standard library, as libstdc++ has it. */
#include "jit/support/embed.h"
#include "lab/libraries/library.h"

EMBED(std_traits, "lab/libraries/std/traits.inc");

static const struct container unordered = {
    .map = "std::unordered_map",
    .set = "std::unordered_set",
    .hash = "std::hash",
    .map_header = "unordered_map",
    .set_header = "unordered_set",
    .traits = std_traits,
};

static const struct peer peers[] = {
    {
        .name = "std",
        .summary = "libstdc++'s std::unordered_map",
        .entries_stay = true,
        .container = &unordered,
    },
    {NULL},
};

const struct table_library std_library = {
    .package = "g++",
    .peers = peers,
};
