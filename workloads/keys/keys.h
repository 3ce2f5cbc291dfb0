/* The keys that kernels run on. */
#pragma once

#include "life/patterns/pattern.h"
#include "workloads/keys/store.h"

enum key_source { KEYS_COUNTS, KEYS_FIELD, KEYS_RANDOM, KEYS_SEQUENTIAL, KEYS_SINGLE };
extern const struct choice key_source_choices[];

enum key_shape { SHAPE_UNKNOWN, SHAPE_RANDOM, SHAPE_CELLS };

struct keys {
    const struct key_type *type;
    char *description;
    GArray *array;            /* distinct, and at least one */
    struct text_store *texts; /* what text keys point to; NULL for other types */
    enum key_shape shape;
    uint64_t seed;
};

/* With no keys and no description yet. */
struct keys *keys_empty(const struct key_type *type, uint64_t seed);
/* The pattern and the generations matter to KEYS_COUNTS and KEYS_FIELD alone. */
struct keys *keys_new(enum key_source source, const struct key_type *type,
                      const struct pattern *pattern, uint64_t generations, uint64_t seed,
                      GError **error);
void keys_free(struct keys *keys);
typedef struct keys Keys;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Keys, keys_free)

/*
 * `count` distinct keys: the first of the set, or all of them and then others like them. They are
 * fewer only if the type has no more values.
 */
GArray *keys_extended(const struct keys *keys, uint64_t count);
/*
 * Up to `count` keys of the set's kind, but far from it and from each other, and not in `taken`.
 * There are none for random keys, which are all far, or for cells: Life only looks beside its own.
 */
GArray *keys_far(const struct keys *keys, const GArray *taken, uint64_t count);
/* False, with the remedy, unless the type has values for `entries` keys and `absent` more. */
bool keys_check_room(const struct keys *keys, uint64_t entries, uint64_t absent, GError **error);
/*
 * Points text keys at copies, laid out in this order. A program looks up strings that have just
 * arrived; looking up the stored ones would spare equality its cache misses. Other keys stay.
 */
void keys_copy_for_lookup(const struct keys *keys, GArray *lookups);

/*
 * The keys as they might be another day: shifted, spaced out, or in several runs. Its description
 * completes "the same keys ...". NULL where the type has no room for that, and for random keys.
 */
struct keys *keys_nearby(const struct keys *keys, uint32_t which);
enum { NEARBY_KEY_SETS = 6 };
