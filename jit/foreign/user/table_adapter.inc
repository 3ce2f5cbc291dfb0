/*
 * The adapter of a user's table. The user's file is a unit of its own, so that no name can clash,
 * and table_glue.inc defines there the functions that are declared here.
 */
#ifndef USER_TABLE
#define USER_TABLE
#include <lab_table.h>

bool lab_user_init(void *table);
void lab_user_destroy(void *table);
bool lab_user_reserve(void *table, uint64_t entries);
uint64_t lab_user_size(void *table);
uint64_t *lab_user_find(void *table, uint64_t key);
uint64_t *lab_user_upsert(void *table, uint64_t key);
bool lab_user_erase(void *table, uint64_t key);
uint64_t *lab_user_next(void *table, uint64_t *cursor, uint64_t *key);

/* What lab_table.h promises in return. A key is the first bytes of its word. */

__attribute__((always_inline)) uint64_t lab_hash(uint64_t key)
{
    return lab_hash_at(&key);
}

__attribute__((always_inline)) bool lab_equal(uint64_t stored, uint64_t key)
{
    return lab_equal_at(&stored, &key);
}

__attribute__((noinline)) void *lab_malloc(size_t bytes)
{
    return account_realloc(NULL, bytes);
}

__attribute__((noinline)) void *lab_calloc(size_t count, size_t size)
{
    return account_calloc(count, size);
}

__attribute__((noinline)) void *lab_realloc(void *block, size_t bytes)
{
    return account_realloc(block, bytes);
}

__attribute__((noinline)) void lab_free(void *block)
{
    account_release(block);
}

OPERATION uint64_t word_at(const void *key)
{
    uint64_t word = 0;
    memcpy(&word, key, KEY_SIZE);
    return word;
}
#endif

/* The user's struct lies in the map itself, so it is no further away than a built-in table's. */
struct MAP {
    uint64_t table[LAB_TABLE_MAX_BYTES / sizeof(uint64_t)];
    bool is_live;
};

struct ITERATOR {
    uint64_t cursor;
};

OPERATION bool NAMED(init)(struct MAP *map)
{
    return map->is_live = lab_user_init(map->table);
}

OPERATION void NAMED(destroy)(struct MAP *map)
{
    if (map->is_live)
        lab_user_destroy(map->table);
    map->is_live = false;
}

OPERATION uint64_t NAMED(size)(struct MAP *map)
{
    return lab_user_size(map->table);
}

OPERATION bool NAMED(reserve)(struct MAP *map, uint64_t entries)
{
    return lab_user_reserve(map->table, entries);
}

OPERATION void *NAMED(find)(struct MAP *map, const void *key)
{
    return lab_user_find(map->table, word_at(key));
}

OPERATION void *NAMED(upsert)(struct MAP *map, const void *key)
{
    return lab_user_upsert(map->table, word_at(key));
}

OPERATION bool NAMED(erase)(struct MAP *map, const void *key)
{
    return lab_user_erase(map->table, word_at(key));
}

OPERATION void NAMED(begin)(struct MAP *map, struct ITERATOR *iterator)
{
    iterator->cursor = 0;
}

OPERATION void *NAMED(advance)(struct MAP *map, struct ITERATOR *iterator, void *key)
{
    uint64_t word = 0;
    uint64_t *value = lab_user_next(map->table, &iterator->cursor, &word);
    memcpy(key, &word, KEY_SIZE);
    return value;
}
