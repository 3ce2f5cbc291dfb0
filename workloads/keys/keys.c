#include "workloads/keys/keys.h"

#include <inttypes.h>

#include "jit/hashes/hash.h"
#include "jit/support/random.h"
#include "life/reference.h"
#include "workloads/error.h"

enum { GENERATED_KEYS = 1 << 16, MAX_FRESH_COPY_BYTES = 1 << 26 };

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
    const struct hash *mixer = &xxh3_hash;
    while (words->len < count)
        cells_add(words, mixer->oracle(start + words->len * step, 0));
}

static bool take_from_life(struct keys *keys, enum key_source source, const struct pattern *pattern,
                           uint64_t generations, GError **error)
{
    g_autoptr(GArray) live = reference_evolve(pattern, generations, error);
    if (!live)
        return false;
    if (live->len == 0)
        return workload_fail(error,
                             "%s has no cells left after %" PRIu64 " generations, so there are no "
                             "keys; use fewer --gens or other --keys",
                             pattern->name, generations);
    g_autoptr(GArray) cells =
        source == KEYS_FIELD ? g_array_ref(live) : reference_neighbourhood(live);
    g_array_append_vals(keys->words, cells->data, cells->len);
    keys->description =
        g_strdup_printf("the %s keys of %s at generation %" PRIu64, key_source_choices[source].name,
                        pattern->name, generations);
    return true;
}

static void generate(struct keys *keys, enum key_source source)
{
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

struct keys *keys_empty(const struct key_type *type, uint64_t seed)
{
    struct keys *keys = g_new(struct keys, 1);
    *keys = (struct keys){
        .words = cells_new(), .texts = type == KEY_TEXT ? text_store_new() : NULL, .seed = seed};
    return keys;
}

struct keys *keys_new(enum key_source source, const struct key_type *type,
                      const struct pattern *pattern, uint64_t generations, uint64_t seed,
                      GError **error)
{
    g_autoptr(Keys) keys = keys_empty(KEY_INTEGER, seed);
    if (source != KEYS_COUNTS && source != KEYS_FIELD)
        generate(keys, source);
    else if (!take_from_life(keys, source, pattern, generations, error))
        return NULL;
    if (type == KEY_TEXT)
        keys_spell_out(keys);
    return g_steal_pointer(&keys);
}

void keys_spell_out(struct keys *keys)
{
    keys->texts = text_store_new();
    for (guint i = 0; i < keys->words->len; i++) {
        uint64_t *word = &g_array_index(keys->words, uint64_t, i);
        g_autofree char *digits = g_strdup_printf("%" PRIu64, *word);
        *word =
            text_store_add(keys->texts, (struct text_key){(const uint8_t *)digits, strlen(digits)});
    }
    g_autofree char *description = keys->description;
    keys->description = g_strconcat(description, " as decimal text", NULL);
}

void keys_free(struct keys *keys)
{
    g_free(keys->description);
    g_clear_pointer(&keys->words, g_array_unref);
    g_clear_pointer(&keys->texts, text_store_unref);
    g_free(keys);
}

static GHashTable *set_of(const GArray *words, const struct key_type *type)
{
    GHashTable *set = key_set_new(type);
    for (guint i = 0; i < words->len; i++)
        key_set_add(set, cells_data(words)[i]);
    return set;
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
        seen = set_of(words, KEY_INTEGER);
    }
    for (uint64_t i = originals; words->len < count; i++) {
        uint64_t moved = cells_data(words)[i - originals] + span;
        while (seen && !key_set_add(seen, moved))
            moved = moved * 5 + 1; /* visits every word before it repeats */
        cells_add(words, moved);
    }
}

/*
 * Each new text is one of the set with another ending: as long as it and with the same start, so
 * that equality has the same work with it. It grows only when no new ending is found.
 */
static void add_altered_texts(const struct keys *keys, GArray *words, uint64_t count)
{
    static const char letters[] = "abcdefghijklmnopqrstuvwxyz0123456789";
    g_autoptr(GRand) random = seeded_random(keys->seed, "endings");
    g_autoptr(GHashTable) seen = set_of(words, KEY_TEXT);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    while (words->len < count) {
        const struct text_key *model =
            text_of_word(cells_data(keys->words)[random_below(random, keys->words->len)]);
        g_byte_array_append(g_byte_array_set_size(bytes, 0), model->data, (guint)model->length);
        guint altered = 0;
        do {
            const uint8_t letter = (uint8_t)letters[random_below(random, strlen(letters))];
            if (++altered <= bytes->len)
                bytes->data[bytes->len - altered] = letter;
            else
                g_byte_array_append(bytes, &letter, 1);
        } while (!key_set_add_text(seen, (struct text_key){bytes->data, bytes->len}, keys->texts,
                                   words));
    }
}

GArray *keys_extended(const struct keys *keys, uint64_t count)
{
    GArray *words = g_array_sized_new(false, false, sizeof(uint64_t), (guint)count);
    g_array_append_vals(words, keys->words->data, (guint)MIN(count, keys->words->len));
    if (words->len == count)
        return words;
    if (keys->texts)
        add_altered_texts(keys, words, count);
    else if (keys->is_random)
        add_random(words, count, keys->seed);
    else
        add_moved_copies(words, count);
    return words;
}

void keys_copy_for_lookup(const struct keys *keys, uint64_t *words, uint64_t count)
{
    if (!keys->texts)
        return;
    /* Past the limit a key's last copy serves again, so that memory follows the keys. */
    g_autoptr(GHashTable) last_copies = g_hash_table_new(NULL, NULL);
    uint64_t copied = 0;
    for (uint64_t i = 0; i < count; i++) {
        const struct text_key *text = text_of_word(words[i]);
        words[i] = copied < MAX_FRESH_COPY_BYTES
                       ? 0
                       : GPOINTER_TO_SIZE(g_hash_table_lookup(last_copies, text));
        if (words[i])
            continue;
        words[i] = text_store_add(keys->texts, *text);
        copied += sizeof *text + text->length;
        g_hash_table_insert(last_copies, (void *)text, GSIZE_TO_POINTER(words[i]));
    }
}
