/* Other people's hash maps, running the algorithm of the upsert engine. */
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct peer {
    const char *name;
    /* Conway's rule only. */
    void *(*world_new)(const uint64_t *cells, uint64_t count);
    uint64_t (*world_advance)(void *world, uint64_t generations); /* gives the population */
    void (*world_free)(void *world);
};

extern const struct peer peers[]; /* ends with a NULL name */

/* Starts a measurement of memory, and gives the most that peers have added since. */
void peers_reset_peak(void);
uint64_t peers_peak_bytes(void);

#ifdef __cplusplus
}
#endif
