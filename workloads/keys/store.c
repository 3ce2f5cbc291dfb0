#include "workloads/keys/store.h"

#include <xxhash.h>

enum { BLOCK_BYTES = 1 << 20 };

struct text_store {
    GPtrArray *blocks; /* each a run of texts, which ends with a struct text_key of zeros */
    uint8_t *unused;   /* in the last block */
    size_t room;
    struct text_bounds bounds;
};

struct text_store *text_store_new(void)
{
    struct text_store *store = g_rc_box_new0(struct text_store);
    store->blocks = g_ptr_array_new_with_free_func(g_free);
    return store;
}

struct text_store *text_store_ref(struct text_store *store)
{
    return g_rc_box_acquire(store);
}

static void free_blocks(void *store)
{
    g_ptr_array_unref(((struct text_store *)store)->blocks);
}

void text_store_unref(struct text_store *store)
{
    g_rc_box_release_full(store, free_blocks);
}

static size_t record_bytes(struct text_key text)
{
    return sizeof text + (text.length + 1 + 7) / 8 * 8;
}

uint64_t text_store_add(struct text_store *store, struct text_key text)
{
    const size_t bytes = record_bytes(text);
    if (bytes > store->room) {
        store->room = MAX(bytes, BLOCK_BYTES);
        store->unused = g_malloc0(store->room + sizeof text);
        g_ptr_array_add(store->blocks, store->unused);
    }
    struct text_key *copy = (struct text_key *)store->unused;
    *copy = (struct text_key){memcpy(copy + 1, text.data, text.length), text.length};
    store->bounds.longest = MAX(store->bounds.longest, text.length);
    store->bounds.has_zero_byte |= memchr(copy->data, 0, text.length) != NULL;
    store->unused += bytes;
    store->room -= bytes;
    return (uintptr_t)copy;
}

struct text_bounds text_store_bounds(const struct text_store *store)
{
    return store->bounds;
}

void text_store_sample(const struct text_store *store, uint64_t count, struct text_store *copies,
                       GArray *keys)
{
    g_autoptr(KeySet) seen = key_set_new(KEY_TEXT);
    for (guint i = 0; i < store->blocks->len; i++)
        for (const struct text_key *text = store->blocks->pdata[i]; text->data && keys->len < count;
             text = (const struct text_key *)((const uint8_t *)text + record_bytes(*text)))
            key_set_collect(seen, &text, copies, keys);
}

/* The table holds a narrow key in place of a pointer, and a wide one as a text. */
struct key_set {
    const struct key_type *type;
    GHashTable *numbers;
    struct text_store *wide_keys; /* NULL if they fit a word */
};

/* GLib's own hash of a pointer drops the high half, where some keys have all their differences. */
static guint hash_word(const void *word)
{
    return (guint)XXH3_64bits(&word, sizeof word);
}

static guint hash_text(const void *word)
{
    const struct text_key *text = word;
    return (guint)XXH3_64bits(text->data, text->length);
}

static gboolean texts_equal(const void *one, const void *other)
{
    const struct text_key *a = one, *b = other;
    return a->length == b->length && memcmp(a->data, b->data, a->length) == 0;
}

struct key_set *key_set_new(const struct key_type *type)
{
    const bool is_wide = type->size > sizeof(void *);
    struct key_set *set = g_new(struct key_set, 1);
    *set = (struct key_set){type,
                            is_wide || type == KEY_TEXT ? g_hash_table_new(hash_text, texts_equal)
                                                        : g_hash_table_new(hash_word, NULL),
                            is_wide ? text_store_new() : NULL};
    return set;
}

struct key_set *key_set_of(const struct key_type *type, const GArray *keys)
{
    struct key_set *set = key_set_new(type);
    for (guint i = 0; i < keys->len; i++)
        key_set_add(set, key_at(keys, i));
    return set;
}

void key_set_free(struct key_set *set)
{
    g_hash_table_unref(set->numbers);
    g_clear_pointer(&set->wide_keys, text_store_unref);
    g_free(set);
}

static void *as_pointer(const struct key_set *set, const void *key)
{
    void *word = NULL;
    memcpy(&word, key, set->type->size);
    return word;
}

/* The key's number plus one, or 0. */
static uint32_t look_up(const struct key_set *set, const void *key)
{
    const struct text_key bytes = {key, set->type->size};
    return GPOINTER_TO_UINT(
        g_hash_table_lookup(set->numbers, set->wide_keys ? &bytes : as_pointer(set, key)));
}

static uint32_t insert(struct key_set *set, const void *key)
{
    const uint32_t number = g_hash_table_size(set->numbers);
    const struct text_key bytes = {key, set->type->size};
    g_hash_table_insert(set->numbers,
                        set->wide_keys ? GSIZE_TO_POINTER(text_store_add(set->wide_keys, bytes))
                                       : as_pointer(set, key),
                        GUINT_TO_POINTER(number + 1));
    return number;
}

bool key_set_has(const struct key_set *set, const void *key)
{
    return look_up(set, key) != 0;
}

uint32_t key_set_number(struct key_set *set, const void *key)
{
    const uint32_t found = look_up(set, key);
    return found ? found - 1 : insert(set, key);
}

bool key_set_add(struct key_set *set, const void *key)
{
    const uint32_t next = g_hash_table_size(set->numbers);
    return key_set_number(set, key) == next;
}

bool key_set_collect(struct key_set *set, const void *key, struct text_store *texts, GArray *keys)
{
    if (key_set_has(set, key))
        return false;
    uint64_t copy;
    if (set->type == KEY_TEXT) {
        copy = text_store_add(texts, *(const struct text_key *)as_pointer(set, key));
        key = &copy;
    }
    insert(set, key);
    g_array_append_vals(keys, key, 1);
    return true;
}
