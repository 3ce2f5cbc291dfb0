#include "workloads/keys/store.h"

#include <xxhash.h>

enum { BLOCK_BYTES = 1 << 20 };

struct text_store {
    GPtrArray *blocks; /* each a run of texts, which ends with a struct text_key of zeros */
    uint8_t *unused;   /* in the last block */
    size_t room;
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
    return sizeof text + (text.length + 7) / 8 * 8;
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
    store->unused += bytes;
    store->room -= bytes;
    return (uintptr_t)copy;
}

void text_store_sample(const struct text_store *store, uint64_t count, struct text_store *copies,
                       GArray *words)
{
    g_autoptr(GHashTable) seen = key_set_new(KEY_TEXT);
    for (guint i = 0; i < store->blocks->len; i++)
        for (const struct text_key *text = store->blocks->pdata[i];
             text->data && words->len < count;
             text = (const struct text_key *)((const uint8_t *)text + record_bytes(*text)))
            key_set_add_text(seen, *text, copies, words);
}

/* GLib's own hash of a pointer drops the high half, where some keys have all their differences. */
static guint hash_integer(const void *word)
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

GHashTable *key_set_new(const struct key_type *type)
{
    return type == KEY_TEXT ? g_hash_table_new(hash_text, texts_equal)
                            : g_hash_table_new(hash_integer, NULL);
}

bool key_set_add(GHashTable *set, uint64_t word)
{
    return g_hash_table_add(set, GSIZE_TO_POINTER(word));
}

bool key_set_add_text(GHashTable *set, struct text_key text, struct text_store *store,
                      GArray *words)
{
    if (g_hash_table_contains(set, &text))
        return false;
    const uint64_t word = text_store_add(store, text);
    g_array_append_vals(words, &word, 1);
    return key_set_add(set, word);
}
