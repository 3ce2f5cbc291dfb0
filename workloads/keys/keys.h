/* The keys that kernels run on. */
#pragma once

#include "life/patterns/pattern.h"
#include "workloads/keys/store.h"

enum key_source { KEYS_COUNTS, KEYS_FIELD, KEYS_RANDOM, KEYS_SEQUENTIAL, KEYS_SINGLE };
extern const struct choice key_source_choices[];

struct keys {
    char *description;
    GArray *words;            /* uint64_t: distinct, and at least one */
    struct text_store *texts; /* what the words point to; NULL for integer keys */
    bool is_random;
    uint64_t seed;
};

/* With no words and no description yet. */
struct keys *keys_empty(const struct key_type *type, uint64_t seed);
/* The pattern and the generations matter to KEYS_COUNTS and KEYS_FIELD alone. */
struct keys *keys_new(enum key_source source, const struct key_type *type,
                      const struct pattern *pattern, uint64_t generations, uint64_t seed,
                      GError **error);
/* Turns integer keys into text keys: their decimal digits. */
void keys_spell_out(struct keys *keys);
void keys_free(struct keys *keys);
typedef struct keys Keys;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Keys, keys_free)

/* `count` distinct keys: the first of the set, or all of them and then others like them. */
GArray *keys_extended(const struct keys *keys, uint64_t count);
/*
 * Points text keys at copies, laid out in this order. A program looks up strings that have just
 * arrived; looking up the stored ones would spare equality its cache misses. Integers stay.
 */
void keys_copy_for_lookup(const struct keys *keys, uint64_t *words, uint64_t count);
