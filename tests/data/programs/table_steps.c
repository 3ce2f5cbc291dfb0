/*
 * Calls every g_hash_table function in a seeded order, on texts and on keys with a hash of their
 * own. It prints as container_steps.cc does. A walk wipes and frees each key before it removes it;
 * other keys are never freed.
 */
#include <glib.h>
#include <stdio.h>

static GRand *generator;
static GHashTable *table;

static guint below(guint limit)
{
    return (guint)g_rand_int_range(generator, 0, (gint32)limit);
}

static guint own_hash(gconstpointer key)
{
    return (guint)g_ascii_strtoull(key, NULL, 10);
}

static char *any_key(void)
{
    return g_strdup_printf("%u", 1 + below(60));
}

static void expect(const char *event, const char *key, guint size)
{
    printf("> %s %s %u\n", event, key, size);
}

static void expect_walk(guint entries)
{
    printf("> walk %u %u\n", entries, g_hash_table_size(table));
}

static void discard(void *key)
{
    memset(key, '9', strlen(key));
    g_free(key);
}

static void show(void *key, void *value, G_GNUC_UNUSED void *data)
{
    /* A value that g_hash_table_add gave is an address, which varies. */
    printf("%s=%u, ", (char *)key, GPOINTER_TO_SIZE(value) <= 100 ? GPOINTER_TO_UINT(value) : 0);
}

static void look_up(void)
{
    g_autofree char *key = any_key();
    void *stored = NULL;
    expect("find", key, g_hash_table_size(table));
    const guint way = below(3);
    printf("%d\n", way == 0   ? g_hash_table_lookup(table, key) != NULL
                   : way == 1 ? g_hash_table_contains(table, key)
                              : g_hash_table_lookup_extended(table, key, &stored, NULL) && stored);
}

static void insert(void)
{
    char *key = any_key();
    void *value = GUINT_TO_POINTER(1 + below(100));
    expect("insert", key, g_hash_table_size(table));
    const guint way = below(3);
    printf("%d\n", way == 0   ? g_hash_table_insert(table, key, value)
                   : way == 1 ? g_hash_table_replace(table, key, value)
                              : g_hash_table_add(table, key));
}

static void erase(void)
{
    g_autofree char *key = any_key();
    void *stored = NULL;
    expect("erase", key, g_hash_table_size(table));
    const guint way = below(3);
    printf("%d\n", way == 0   ? g_hash_table_remove(table, key)
                   : way == 1 ? g_hash_table_steal(table, key)
                              : g_hash_table_steal_extended(table, key, &stored, NULL) && stored);
}

static void list(void)
{
    expect_walk(g_hash_table_size(table));
    const guint way = below(GLIB_CHECK_VERSION(2, 76, 0) ? 5 : 3);
    if (way < 2) {
        GList *all = way ? g_hash_table_get_keys(table) : g_hash_table_get_values(table);
        printf("%u\n", g_list_length(all));
        g_list_free(all);
    } else if (way == 2) {
        guint length;
        g_autofree char **keys = (char **)g_hash_table_get_keys_as_array(table, &length);
        printf("%u %s\n", length, length ? keys[0] : "");
    } else {
#if GLIB_CHECK_VERSION(2, 76, 0)
        g_autoptr(GPtrArray) all = way == 3 ? g_hash_table_get_keys_as_ptr_array(table)
                                            : g_hash_table_get_values_as_ptr_array(table);
        printf("%u\n", all->len);
#endif
    }
}

static gboolean counts_down(G_GNUC_UNUSED void *key, G_GNUC_UNUSED void *value, void *left)
{
    return --*(guint *)left == 0;
}

static void find(void)
{
    guint left = 1 + below(40);
    expect_walk(MIN(left, g_hash_table_size(table)));
    printf("%d\n", g_hash_table_find(table, counts_down, &left) != NULL);
}

static gboolean is_discarded(void *key, G_GNUC_UNUSED void *value, G_GNUC_UNUSED void *data)
{
    if (below(12) > 0)
        return FALSE;
    expect("erase", key, g_hash_table_size(table));
    discard(key);
    return TRUE;
}

static void remove_each(void)
{
    expect_walk(g_hash_table_size(table));
    printf("%u\n", below(2) ? g_hash_table_foreach_remove(table, is_discarded, NULL)
                            : g_hash_table_foreach_steal(table, is_discarded, NULL));
}

static void iterate(void)
{
    GHashTableIter entries;
    void *key;
    expect_walk(g_hash_table_size(table));
    g_hash_table_iter_init(&entries, table);
    while (g_hash_table_iter_next(&entries, &key, NULL)) {
        if (!is_discarded(key, NULL, NULL))
            g_hash_table_iter_replace(&entries, GUINT_TO_POINTER(1 + below(100)));
        else if (below(2))
            g_hash_table_iter_remove(&entries);
        else
            g_hash_table_iter_steal(&entries);
    }
}

/* The outer of two iterators removes its entry after the inner has moved on. */
static void iterate_twice(void)
{
    GHashTableIter outer, inner;
    void *key;
    if (g_hash_table_size(table) < 2)
        return;
    expect_walk(1);
    g_hash_table_iter_init(&outer, table);
    g_hash_table_iter_next(&outer, &key, NULL);
    expect_walk(g_hash_table_size(table));
    g_hash_table_iter_init(&inner, g_hash_table_iter_get_hash_table(&outer));
    while (g_hash_table_iter_next(&inner, NULL, NULL))
        continue;
    expect("erase", key, g_hash_table_size(table));
    g_hash_table_iter_remove(&outer);
}

static void start_again(void)
{
    const guint way = below(60);
    if (way >= (GLIB_CHECK_VERSION(2, 76, 0) ? 6 : 4))
        return;
    if (way >= 4)
        expect_walk(g_hash_table_size(table));
    if (way > 0)
        expect("clear", "", g_hash_table_size(table));
    if (way == 0) {
        GHashTable *old = table;
        table = g_hash_table_new_similar(old);
        g_hash_table_unref(old);
    } else if (way == 1) {
        g_hash_table_destroy(g_hash_table_ref(table));
    } else if (way < 4) {
        (way == 2 ? g_hash_table_remove_all : g_hash_table_steal_all)(table);
    } else {
#if GLIB_CHECK_VERSION(2, 76, 0)
        g_ptr_array_unref(way == 4 ? g_hash_table_steal_all_keys(table)
                                   : g_hash_table_steal_all_values(table));
#endif
    }
}

int main(void)
{
    static void (*const choices[])(void) = {
        look_up, insert, insert, insert,      insert,  insert,        insert,      insert,
        erase,   list,   find,   remove_each, iterate, iterate_twice, start_again,
    };
    generator = g_rand_new_with_seed(2024);
    for (int round = 0; round < 2; round++) {
        table = round ? g_hash_table_new(own_hash, g_str_equal)
                      : g_hash_table_new_full(g_str_hash, g_str_equal, NULL, NULL);
        for (int step = 0; step < 3000; step++) {
            choices[below(G_N_ELEMENTS(choices))]();
            expect_walk(g_hash_table_size(table));
            g_hash_table_foreach(table, show, NULL);
            puts("");
        }
        g_hash_table_destroy(table);
    }
}
