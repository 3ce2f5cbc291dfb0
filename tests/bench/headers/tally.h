/* Counting keys and then finding them, in three C++ maps. tally.cc has the loops. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum tally_map { TALLY_DROPIN, TALLY_STD, TALLY_BOOST, TALLY_MAPS };

struct tally {
    /* A stream of `length` keys in random order, in which all `distinct` keys occur. */
    void *(*make_stream)(size_t distinct, size_t length, uint64_t seed);
    void (*free_stream)(void *stream);
    /* From an empty map to its destruction. Gives a digest. */
    uint64_t (*play[TALLY_MAPS])(const void *stream);
    /* The most that the map holds of malloc's memory, apart from the texts of long keys. */
    size_t (*peak_bytes[TALLY_MAPS])(const void *stream);
};
