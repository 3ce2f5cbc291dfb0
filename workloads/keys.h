/* The keys that kernels run on. */
#pragma once

#include "jit/variant.h"
#include "life/pattern.h"

enum key_source { KEYS_COUNTS, KEYS_FIELD, KEYS_RANDOM, KEYS_SEQUENTIAL, KEYS_SINGLE };
extern const struct choice key_source_choices[];

struct keys {
    char *description;
    GArray *words; /* uint64_t: distinct, and at least one */
    bool is_random;
    uint64_t seed;
};

/* The pattern and the generations matter to KEYS_COUNTS and KEYS_FIELD alone. */
struct keys *keys_new(enum key_source source, const struct pattern *pattern, uint64_t generations,
                      uint64_t seed, GError **error);
void keys_free(struct keys *keys);
typedef struct keys Keys;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Keys, keys_free)

/* `count` distinct keys: the first of the set, or all of them and then others like them. */
GArray *keys_extended(const struct keys *keys, uint64_t count);
