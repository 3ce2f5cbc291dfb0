#include "workloads/keys.h"

#include <inttypes.h>

#include "jit/hashes/hash.h"
#include "life/reference.h"
#include "life/seeded.h"
#include "workloads/error.h"

enum { GENERATED_KEYS = 1 << 16 };

const struct choice key_source_choices[] = {
    [KEYS_COUNTS] = {"counts", "the cells with a live neighbour after --gens generations"},
    [KEYS_FIELD] = {"field", "the live cells after --gens generations"},
    [KEYS_RANDOM] = {"random", "uniformly random 64-bit keys"},
    [KEYS_SEQUENTIAL] = {"sequential", "0, 1, 2 and so on"},
    [KEYS_SINGLE] = {"single", "the cell (531, -295) alone"},
    {NULL, NULL},
};

/* A counter through a bijective mixer looks random and never repeats. */
static void add_random(GArray *words, uint64_t count, uint64_t seed)
{
    g_autoptr(GRand) random = seeded_random(seed, "keys");
    const uint64_t start = random_word(random), step = random_word(random) | 1;
    const struct hash *mixer = hash_named("xxh3");
    while (words->len < count)
        cells_add(words, mixer->oracle(start + words->len * step, 0));
}

static bool take_from_life(struct keys *keys, enum key_source source, const struct pattern *pattern,
                           uint64_t generations, GError **error)
{
    g_autoptr(GArray) live = reference_run(pattern->cells, pattern->rule, generations, error);
    if (!live)
        return false;
    if (live->len == 0)
        return workload_fail(error,
                             "%s has no cells left after %" PRIu64 " generations, so there are no "
                             "keys; use fewer --gens or other --keys",
                             pattern->name, generations);
    keys->words = source == KEYS_FIELD ? g_array_ref(live) : reference_neighbourhood(live);
    keys->description =
        g_strdup_printf("the %s keys of %s at generation %" PRIu64, key_source_choices[source].name,
                        pattern->name, generations);
    return true;
}

static void generate(struct keys *keys, enum key_source source)
{
    keys->words = cells_new();
    keys->is_random = source == KEYS_RANDOM;
    if (source == KEYS_RANDOM)
        add_random(keys->words, GENERATED_KEYS, keys->seed);
    else if (source == KEYS_SINGLE)
        cells_add(keys->words, cell_at(531, -295));
    else
        while (keys->words->len < GENERATED_KEYS)
            cells_add(keys->words, keys->words->len);
    keys->description = source == KEYS_SINGLE
                            ? g_strdup("a single key")
                            : g_strconcat(key_source_choices[source].name, " keys", NULL);
}

struct keys *keys_new(enum key_source source, const struct pattern *pattern, uint64_t generations,
                      uint64_t seed, GError **error)
{
    g_autoptr(Keys) keys = g_new0(struct keys, 1);
    keys->seed = seed;
    if (source != KEYS_COUNTS && source != KEYS_FIELD)
        generate(keys, source);
    else if (!take_from_life(keys, source, pattern, generations, error))
        return NULL;
    return g_steal_pointer(&keys);
}

void keys_free(struct keys *keys)
{
    g_free(keys->description);
    g_clear_pointer(&keys->words, g_array_unref);
    g_free(keys);
}

/*
 * Moved copies of the set keep its structure: more of a run of ids, or the same pattern further
 * along the plane. Each copy starts where the last one ended.
 */
static void add_moved_copies(GArray *words, uint64_t count)
{
    const guint originals = words->len;
    uint64_t lowest = UINT64_MAX, highest = 0;
    for (guint i = 0; i < originals; i++) {
        lowest = MIN(lowest, cells_data(words)[i]);
        highest = MAX(highest, cells_data(words)[i]);
    }
    uint64_t span = highest - lowest + 1, reach;
    g_autoptr(GHashTable) seen = NULL;
    if (span == 0 || __builtin_mul_overflow(span, count / originals + 1, &reach)) {
        /* The copies wrap around, and may land on keys that are taken. */
        seen = g_hash_table_new(NULL, NULL);
        for (guint i = 0; i < originals; i++)
            g_hash_table_add(seen, GSIZE_TO_POINTER(cells_data(words)[i]));
    }
    for (uint64_t i = originals; words->len < count; i++) {
        uint64_t moved = cells_data(words)[i - originals] + span;
        while (seen && !g_hash_table_add(seen, GSIZE_TO_POINTER(moved)))
            moved = moved * 5 + 1; /* visits every word before it repeats */
        cells_add(words, moved);
    }
}

GArray *keys_extended(const struct keys *keys, uint64_t count)
{
    GArray *words = g_array_sized_new(false, false, sizeof(uint64_t), (guint)count);
    g_array_append_vals(words, keys->words->data, (guint)MIN(count, keys->words->len));
    if (keys->is_random)
        add_random(words, count, keys->seed);
    else if (words->len < count)
        add_moved_copies(words, count);
    return words;
}
