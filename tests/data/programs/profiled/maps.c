/* Keeps one map of each C library busy in turn. */
#include <glib.h>
#include <htslib/khash.h>
#include <time.h>
#include <uthash.h>

enum { KEYS = 20000 };

KHASH_MAP_INIT_STR(words, int)

struct entry {
    UT_hash_handle hh;
};

static char *keys[KEYS];

static void use_glib(int index)
{
    static GHashTable *table;
    if (!table)
        table = g_hash_table_new(g_str_hash, g_str_equal); /* created */
    g_hash_table_insert(table, keys[index], NULL);         /* inserted */
}

static void use_khash(int index)
{
    static khash_t(words) table;
    kh_put(words, &table, keys[index], &(int){0});
}

static void use_uthash(int index)
{
    static struct entry entries[KEYS], *table;
    struct entry *found;
    HASH_FIND_STR(table, keys[index], found);
    if (!found)
        HASH_ADD_KEYPTR(hh, table, keys[index], strlen(keys[index]), &entries[index]);
}

static void keep_busy(void (*use)(int index))
{
    for (const clock_t end = clock() + CLOCKS_PER_SEC / 12; clock() < end;)
        for (int i = 0; i < KEYS; i++)
            use(i);
}

int main(void)
{
    for (int i = 0; i < KEYS; i++)
        keys[i] = g_strdup_printf("a word that is long enough for strcmp %d", i);
    keep_busy(use_glib);
    keep_busy(use_khash);
    keep_busy(use_uthash);
    return 0;
}
