/* The model: an array with an entry for each key, beside the map that should agree with it. */
#pragma once

#include "jit/support/random.h"
#include "lab/measure/model/model.h"

struct model_entry {
    bool is_present, was_visited;
    const void *text; /* the map's copy, once it has been seen */
    uint8_t value[MAX_VALUE_BYTES];
};

struct model {
    const struct model_map *call;
    void *map;
    const struct model_keys *keys;
    struct model_entry *entries;
    uint32_t count; /* of the keys in use */
    uint64_t size;
    bool counts; /* values only go up and down by 1, as in Life */
    GRand *random;
    GError **error;
    uint64_t key[MAX_KEY_BYTES / 8]; /* on its way to or from the map */
};

/* ---- operations.c ---- */

void model_forget(struct model *model, uint32_t which);
/* The entry's value as an integer. */
uint64_t model_number(const struct model *model, uint32_t which);
/* One change, which is an insertion in `upserts` cases of four, and then some lookups. */
bool model_step(struct model *model, uint32_t upserts);

/* ---- iteration.c ---- */

/* Lists the map in every way that it offers. The iterator erases `erasures` entries in four. */
bool model_check_listings(struct model *model, uint32_t erasures);
