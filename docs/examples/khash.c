/*
 * khash, from Debian's libhts-dev, as a table for lab. It indexes by the low bits of the hash.
 *
 *   lab compare --spec=jit --hash=murmur3 --table=linear,docs/examples/khash.c
 */
#include <lab_table.h>

#define kmalloc lab_malloc
#define kcalloc lab_calloc
#define krealloc lab_realloc
#define kfree lab_free
#include <htslib/khash.h>

/* Declared ahead of khash's own definition, to keep it out of every insertion. */
struct kh_words_s;
LAB_GROWTH static int kh_resize_words(struct kh_words_s *table, khint_t buckets);

KHASH_INIT2(words, static klib_unused, uint64_t, uint64_t, true, (khint_t)lab_hash, lab_equal)

struct lab_table {
    khash_t(words) map;
};

/* Zeros are an empty khash. */
static bool lab_table_init(struct lab_table *table)
{
    (void)table;
    return true;
}

static void lab_table_destroy(struct lab_table *table)
{
    lab_free(table->map.keys);
    lab_free(table->map.vals);
    lab_free(table->map.flags);
}

static bool lab_table_reserve(struct lab_table *table, uint64_t entries)
{
    if (entries <= table->map.upper_bound)
        return true;
    const double buckets = (double)entries / __ac_HASH_UPPER + 1;
    return buckets < INT32_MAX && kh_resize(words, &table->map, (khint_t)buckets) == 0;
}

static uint64_t lab_table_size(struct lab_table *table)
{
    return kh_size(&table->map);
}

static uint64_t *lab_table_find(struct lab_table *table, uint64_t key)
{
    const khint_t at = kh_get(words, &table->map, key);
    return at == kh_end(&table->map) ? NULL : &kh_value(&table->map, at);
}

static uint64_t *lab_table_upsert(struct lab_table *table, uint64_t key)
{
    int added;
    const khint_t at = kh_put(words, &table->map, key, &added);
    if (added < 0) /* khash grows before it looks, so the key may be there all the same */
        return lab_table_find(table, key);
    if (added)
        kh_value(&table->map, at) = 0;
    return &kh_value(&table->map, at);
}

static bool lab_table_erase(struct lab_table *table, uint64_t key)
{
    const khint_t at = kh_get(words, &table->map, key);
    if (at == kh_end(&table->map))
        return false;
    kh_del(words, &table->map, at);
    return true;
}

static uint64_t *lab_table_next(struct lab_table *table, uint64_t *cursor, uint64_t *key)
{
    while (*cursor < kh_end(&table->map)) {
        const khint_t at = (khint_t)(*cursor)++;
        if (kh_exist(&table->map, at)) {
            *key = kh_key(&table->map, at);
            return &kh_value(&table->map, at);
        }
    }
    return NULL;
}
