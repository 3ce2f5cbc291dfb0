/* GHashTable holds pointers: as a rule, to allocated entries, each of which starts with its key. */
#ifndef PEER_GLIB
#define PEER_GLIB
#include <glib.h>

#if HASH_IS_LABS
static guint peer_hash(const void *key)
{
    return (guint)lab_hash_at((void *)key);
}

static gboolean peer_equality(const void *a, const void *b)
{
    return lab_equal_at((void *)a, (void *)b);
}
#elif KEY_IS_NUMBER && KEY_SIZE == 8
#define peer_hash g_int64_hash
#define peer_equality g_int64_equal
#elif KEY_IS_NUMBER && KEY_SIZE == 4
#define peer_hash g_int_hash
#define peer_equality g_int_equal
#else
/* What g_str_hash and g_bytes_hash compute, for a pointer and a length. */
static guint peer_hash(const void *key)
{
    const struct peer_text bytes = peer_bytes(key);
    guint hash = 5381;
    for (size_t i = 0; i < bytes.length; i++)
        hash = hash * 33 + (guint)bytes.data[i];
    return hash;
}

static gboolean peer_equality(const void *a, const void *b)
{
    return peer_equal(a, b);
}
#endif

/* GLib has no hook for its allocations. Its struct starts with the number of slots. */
static inline uint64_t peer_table_bytes(const GHashTable *table, uint64_t slot_bytes)
{
    enum { STRUCT_BYTES = 96 };
    const uint64_t slots = *(const guint *)table;
    return STRUCT_BYTES + account_size(slots * sizeof(guint)) + account_size(slots * slot_bytes);
}
#endif

struct ITERATOR {
    GHashTableIter at;
};

#if KEY_IS_DIRECT
/*
 * For the replay of a program that keeps its keys in the slots. GLib lends no pointer to a value, so
 * a copy stands in: every insertion that lab records of such a table stores 1, and is one call.
 */
struct MAP {
    GHashTable *table;
    uint64_t table_bytes;
    uint64_t key_bits; /* GLib keeps four bytes of each key and value until one needs more */
    VALUE_PART value[VALUE_PARTS + 1];
};

OPERATION void NAMED(settle)(struct MAP *map, uint64_t entries_freed)
{
    account_take(map->table_bytes);
    map->table_bytes = map->table ? peer_table_bytes(map->table, map->key_bits >> 32 ? 12 : 8) : 0;
    account_add(map->table_bytes);
}

OPERATION bool NAMED(init)(struct MAP *map)
{
    map->table = g_hash_table_new(NULL, NULL);
    NAMED(settle)(map, 0);
    return true;
}

OPERATION void *NAMED(lend)(struct MAP *map, void *value)
{
    map->value[0] = (VALUE_PART)(uintptr_t)value;
    return value ? map->value : NULL;
}

OPERATION void *NAMED(find)(struct MAP *map, const void *key)
{
    return NAMED(lend)(map, g_hash_table_lookup(map->table, (void *)KEY_AT(key)));
}

OPERATION void *NAMED(upsert)(struct MAP *map, const void *key)
{
    map->key_bits |= KEY_AT(key);
    if (g_hash_table_insert(map->table, (void *)KEY_AT(key), (void *)1))
        NAMED(settle)(map, 0);
    return map->value;
}

OPERATION void *NAMED(advance)(struct MAP *map, struct ITERATOR *iterator, void *key)
{
    void *value;
    return g_hash_table_iter_next(&iterator->at, key, &value) ? NAMED(lend)(map, value) : NULL;
}

#define SOUGHT(key) ((void *)KEY_AT(key))
#else
struct NAMED(entry) {
    peer_key key;
    VALUE_PART value[VALUE_PARTS];
};

struct MAP {
    GHashTable *table;
    uint64_t table_bytes;
};

OPERATION void NAMED(settle)(struct MAP *map, uint64_t entries_freed)
{
    account_take(map->table_bytes + entries_freed * account_size(sizeof(struct NAMED(entry))));
    map->table_bytes = map->table ? peer_table_bytes(map->table, sizeof(void *)) : 0;
    account_add(map->table_bytes);
}

OPERATION bool NAMED(init)(struct MAP *map)
{
    map->table = g_hash_table_new_full(peer_hash, peer_equality, free, NULL);
    NAMED(settle)(map, 0);
    return true;
}

OPERATION void *NAMED(find)(struct MAP *map, const void *key)
{
    struct NAMED(entry) *entry = g_hash_table_lookup(map->table, key);
    return entry ? entry->value : NULL;
}

OPERATION void *NAMED(upsert)(struct MAP *map, const void *key)
{
    struct NAMED(entry) *entry = g_hash_table_lookup(map->table, key);
    if (entry)
        return entry->value;
    entry = account_malloc(sizeof *entry);
    if (!entry)
        return NULL;
    entry->key = KEY_AT(key);
    memset(entry->value, 0, VALUE_SIZE);
    g_hash_table_add(map->table, entry);
    NAMED(settle)(map, 0);
    return entry->value;
}

OPERATION void *NAMED(advance)(struct MAP *map, struct ITERATOR *iterator, void *key)
{
    struct NAMED(entry) *entry;
    if (!g_hash_table_iter_next(&iterator->at, (void **)&entry, NULL))
        return NULL;
    KEY_AT(key) = entry->key;
    return entry->value;
}

#define SOUGHT(key) key
#endif

OPERATION uint64_t NAMED(size)(struct MAP *map)
{
    return g_hash_table_size(map->table);
}

OPERATION void NAMED(destroy)(struct MAP *map)
{
    const uint64_t entries = map->table ? NAMED(size)(map) : 0;
    g_clear_pointer(&map->table, g_hash_table_unref);
    NAMED(settle)(map, entries);
}

OPERATION void NAMED(clear)(struct MAP *map)
{
    const uint64_t entries = NAMED(size)(map);
    g_hash_table_remove_all(map->table);
    NAMED(settle)(map, entries);
}

OPERATION bool NAMED(reserve)(struct MAP *map, uint64_t entries)
{
    return true;
}

OPERATION bool NAMED(erase)(struct MAP *map, const void *key)
{
    if (!g_hash_table_remove(map->table, SOUGHT(key)))
        return false;
    NAMED(settle)(map, 1);
    return true;
}

OPERATION void NAMED(begin)(struct MAP *map, struct ITERATOR *iterator)
{
    g_hash_table_iter_init(&iterator->at, map->table);
}

OPERATION void NAMED(erase_at)(struct MAP *map, struct ITERATOR *iterator)
{
    g_hash_table_iter_remove(&iterator->at);
    NAMED(settle)(map, 1);
}
