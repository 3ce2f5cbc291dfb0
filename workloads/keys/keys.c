/* The built-in sources of keys. */
#include "workloads/keys/keys.h"

#include <inttypes.h>

#include "life/reference.h"
#include "workloads/error.h"
#include "workloads/keys/parts.h"

enum { GENERATED_KEYS = 1 << 16, MAX_FRESH_COPY_BYTES = 1 << 26 };

const struct choice key_source_choices[] = {
    [KEYS_COUNTS] = {"counts", "the cells with a live neighbour after --gens generations"},
    [KEYS_FIELD] = {"field", "the live cells after --gens generations"},
    [KEYS_RANDOM] = {"random", "uniformly random keys; doubles lie between 0 and 1"},
    [KEYS_SEQUENTIAL] = {"sequential", "0, 1, 2 and so on"},
    [KEYS_SINGLE] = {"single", "the cell (531, -295) alone"},
    {NULL, NULL},
};

/* Half of a narrow type's values are left over, for the keys that a table lacks. */
static uint64_t most_keys(const struct key_type *type)
{
    return key_type_values(type) / 2;
}

static void add_cells(struct keys *keys, const uint64_t *cells, guint count)
{
    keys->shape = SHAPE_CELLS;
    if (keys->type == KEY_INTEGER) {
        g_array_append_vals(keys->array, cells, count);
        return;
    }
    g_autoptr(KeySet) seen = key_set_new(keys->type);
    struct any_key key = {0};
    for (guint i = 0; i < count && keys->array->len < most_keys(keys->type); i++) {
        key_from_cell(keys->type, cells[i], &key);
        key_set_collect(seen, &key, NULL, keys->array);
    }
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
    add_cells(keys, cells_data(cells), cells->len);
    GString *text = g_string_new(NULL);
    g_string_printf(text, "the %s keys of %s at generation %" PRIu64,
                    key_source_choices[source].name, pattern->name, generations);
    if (keys->array->len < cells->len)
        g_string_append_printf(text, " (%u of %u, wrapped around to fit %s)", keys->array->len,
                               cells->len, keys->type->name);
    keys->description = g_string_free(text, false);
    return true;
}

static void generate(struct keys *keys, enum key_source source)
{
    const uint64_t count = MIN(GENERATED_KEYS, most_keys(keys->type));
    if (source == KEYS_RANDOM) {
        keys->shape = SHAPE_RANDOM;
        g_autoptr(GArray) random = keys_extended(keys, count);
        g_array_append_vals(keys->array, random->data, random->len);
    } else if (source == KEYS_SINGLE) {
        add_cells(keys, &(uint64_t){cell_at(531, -295)}, 1);
    } else {
        for (struct any_key key = {0}; keys->array->len < count;) {
            key_from_number(keys->type, keys->array->len, &key);
            g_array_append_vals(keys->array, &key, 1);
        }
    }
    keys->description = source == KEYS_SINGLE
                            ? g_strdup("a single key")
                            : g_strconcat(key_source_choices[source].name, " keys", NULL);
}

struct keys *keys_empty(const struct key_type *type, uint64_t seed)
{
    struct keys *keys = g_new(struct keys, 1);
    *keys = (struct keys){.type = type,
                          .array = key_array_new(type),
                          .texts = type == KEY_TEXT ? text_store_new() : NULL,
                          .seed = seed};
    return keys;
}

/* Turns integer keys into text keys: their decimal digits. */
static void spell_out(struct keys *keys)
{
    keys->type = KEY_TEXT;
    keys->texts = text_store_new();
    for (guint i = 0; i < keys->array->len; i++) {
        uint64_t *word = key_at(keys->array, i);
        g_autofree char *digits = g_strdup_printf("%" PRIu64, *word);
        *word =
            text_store_add(keys->texts, (struct text_key){(const uint8_t *)digits, strlen(digits)});
    }
    g_autofree char *description = keys->description;
    keys->description = g_strconcat(description, " as decimal text", NULL);
}

struct keys *keys_new(enum key_source source, const struct key_type *type,
                      const struct pattern *pattern, uint64_t generations, uint64_t seed,
                      GError **error)
{
    g_autoptr(Keys) keys = keys_empty(type == KEY_TEXT ? KEY_INTEGER : type, seed);
    if (source != KEYS_COUNTS && source != KEYS_FIELD)
        generate(keys, source);
    else if (!take_from_life(keys, source, pattern, generations, error))
        return NULL;
    if (type == KEY_TEXT)
        spell_out(keys);
    return g_steal_pointer(&keys);
}

void keys_free(struct keys *keys)
{
    g_free(keys->description);
    g_clear_pointer(&keys->array, g_array_unref);
    g_clear_pointer(&keys->texts, text_store_unref);
    g_free(keys);
}

void keys_copy_for_lookup(const struct keys *keys, GArray *lookups)
{
    if (keys->type != KEY_TEXT)
        return;
    /* Past the limit a key's last copy serves again, so that memory follows the keys. */
    g_autoptr(GHashTable) last_copies = g_hash_table_new(NULL, NULL);
    uint64_t copied = 0;
    for (guint i = 0; i < lookups->len; i++) {
        const struct text_key *text = key_text_at(lookups, i);
        uint64_t *key = key_at(lookups, i);
        *key = copied < MAX_FRESH_COPY_BYTES
                   ? 0
                   : GPOINTER_TO_SIZE(g_hash_table_lookup(last_copies, text));
        if (*key)
            continue;
        *key = text_store_add(keys->texts, *text);
        copied += sizeof *text + text->length;
        g_hash_table_insert(last_copies, (void *)text, GSIZE_TO_POINTER(*key));
    }
}
