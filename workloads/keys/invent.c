/* Makes up more keys like those of a set. */
#include <inttypes.h>
#include <math.h>

#include "jit/hashes/hash.h"
#include "jit/support/random.h"
#include "workloads/error.h"
#include "workloads/keys/keys.h"
#include "workloads/keys/parts.h"

/* A counter through a bijective mixer looks random and never repeats. */
static void add_random_integers(GArray *array, uint64_t count, uint64_t seed)
{
    g_autoptr(GRand) random = seeded_random(seed, "keys");
    const uint64_t start = random_word(random), step = random_word(random) | 1;
    while (array->len < count)
        g_array_append_vals(array, &(uint64_t){xxh3_hash.oracle(start + array->len * step, 0)}, 1);
}

static void add_random_keys(const struct keys *keys, GArray *array, uint64_t count)
{
    g_autoptr(GRand) random = seeded_random(keys->seed, "keys");
    g_autoptr(KeySet) seen = key_set_of(keys->type, array);
    for (struct any_key key = {0}; array->len < count;) {
        key_from_random(keys->type, random, &key);
        key_set_collect(seen, &key, NULL, array);
    }
}

/* The highest part in which the keys differ, and its range. */
struct extent {
    uint32_t part;
    uint64_t lowest, highest;
};

static struct extent extent_of(const struct keys *keys)
{
    struct extent extent = {key_parts(keys->type)};
    while (extent.part > 0 && extent.lowest == extent.highest) {
        extent = (struct extent){extent.part - 1, UINT64_MAX, 0};
        for (guint i = 0; i < keys->array->len; i++) {
            const uint64_t value = key_part(keys->type, key_at(keys->array, i), extent.part);
            extent.lowest = MIN(extent.lowest, value);
            extent.highest = MAX(extent.highest, value);
        }
    }
    return extent;
}

/*
 * Moved copies of the set keep its structure: more of a run of ids, or the same pattern further
 * along the plane. Each copy starts where the last one ended.
 */
static void add_moved_copies(const struct keys *keys, GArray *array, uint64_t count)
{
    const struct key_type *type = keys->type;
    const guint originals = array->len;
    const struct extent extent = extent_of(keys);
    const uint32_t bits = key_part_bits(type, extent.part);
    uint64_t span = extent.highest - extent.lowest + 1, reach;
    /* Copies that wrap around may land on keys that are taken. */
    const bool wraps = span == 0 || __builtin_mul_overflow(span, count / originals + 1, &reach) ||
                       (bits < 64 && reach >> bits);
    g_autoptr(KeySet) seen = wraps ? key_set_of(type, array) : NULL;
    g_autoptr(GRand) random = seeded_random(keys->seed, "moves");
    for (struct any_key key; array->len < count;) {
        memcpy(&key, key_at(array, array->len - originals), type->size);
        key_set_part(type, &key, extent.part, key_part(type, &key, extent.part) + span);
        while (seen && !key_set_add(seen, &key))
            if (type == KEY_INTEGER)
                key.words[0] = key.words[0] * 5 + 1; /* visits every word before it repeats */
            else
                key_from_random(type, random, &key);
        g_array_append_vals(array, &key, 1);
    }
}

/* The same by value, with the mean gap between one copy and the next. */
static void add_moved_doubles(const struct keys *keys, GArray *array, uint64_t count)
{
    const guint originals = array->len;
    double lowest = INFINITY, highest = -INFINITY;
    for (guint i = 0; i < originals; i++) {
        lowest = fmin(lowest, g_array_index(array, double, i));
        highest = fmax(highest, g_array_index(array, double, i));
    }
    const double span = originals > 1 ? (highest - lowest) / (originals - 1) * originals : 1;
    g_autoptr(KeySet) seen = key_set_of(keys->type, array);
    g_autoptr(GRand) random = seeded_random(keys->seed, "moves");
    while (array->len < count) {
        double moved = g_array_index(array, double, array->len - originals) + span;
        while (!key_set_collect(seen, &moved, NULL, array))
            key_from_random(keys->type, random, &moved);
    }
}

/*
 * Each new text is one of the set with another ending: as long as it and with the same start, so
 * that equality has the same work with it. It grows only when no new ending is found.
 */
static void add_altered_texts(const struct keys *keys, GArray *array, uint64_t count)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyz0123456789";
    g_autoptr(GRand) random = seeded_random(keys->seed, "endings");
    g_autoptr(KeySet) seen = key_set_of(KEY_TEXT, array);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    while (array->len < count) {
        const struct text_key *model =
            key_text_at(keys->array, random_below(random, keys->array->len));
        g_byte_array_append(g_byte_array_set_size(bytes, 0), model->data, (guint)model->length);
        struct text_key text, *key = &text;
        guint altered = 0;
        do {
            const uint8_t letter = (uint8_t)letters[random_below(random, strlen(letters))];
            if (++altered <= bytes->len)
                bytes->data[bytes->len - altered] = letter;
            else
                g_byte_array_append(bytes, &letter, 1);
            text = (struct text_key){bytes->data, bytes->len};
        } while (!key_set_collect(seen, &key, keys->texts, array));
    }
}

GArray *keys_extended(const struct keys *keys, uint64_t count)
{
    count = MIN(count, key_type_values(keys->type));
    GArray *array = g_array_sized_new(false, false, keys->type->size, (guint)count);
    g_array_append_vals(array, keys->array->data, (guint)MIN(count, keys->array->len));
    if (array->len == count)
        return array;
    if (keys->type == KEY_TEXT)
        add_altered_texts(keys, array, count);
    else if (keys->is_random && keys->type == KEY_INTEGER)
        add_random_integers(array, count, keys->seed);
    else if (keys->is_random)
        add_random_keys(keys, array, count);
    else if (keys->type->kind == KIND_F64)
        add_moved_doubles(keys, array, count);
    else
        add_moved_copies(keys, array, count);
    return array;
}

bool keys_check_room(const struct keys *keys, uint64_t entries, uint64_t absent, GError **error)
{
    const uint64_t values = key_type_values(keys->type);
    return entries + absent <= values ||
           workload_fail(error,
                         "%s has only %" PRIu64 " values, too few for %" PRIu64 " entries%s; give "
                         "--size=%" PRIu64 " or less, or a wider --key-type",
                         keys->type->name, values, entries, absent ? " and a key to miss" : "",
                         values - absent);
}
