#pragma once

#include <glib.h>
#include <stdint.h>

/* Each purpose has a stream of its own, so that one use of the seed never shifts another. */
static inline GRand *seeded_random(uint64_t seed, const char *purpose)
{
    const guint32 words[] = {(guint32)seed, (guint32)(seed >> 32), g_str_hash(purpose)};
    return g_rand_new_with_seed_array(words, G_N_ELEMENTS(words));
}

/* `bound` is at most INT32_MAX. */
static inline uint32_t random_below(GRand *random, uint64_t bound)
{
    return (uint32_t)g_rand_int_range(random, 0, (gint32)bound);
}

static inline uint64_t random_word(GRand *random)
{
    const uint64_t high = g_rand_int(random);
    return high << 32 | g_rand_int(random);
}
