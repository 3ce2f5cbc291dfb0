/* Uses GHashTable at three sites, and then ends as its argument says. */
#include <glib.h>
#include <stdio.h>
#include <unistd.h>

static guint own_hash(gconstpointer key)
{
    return GPOINTER_TO_UINT(key) * 3;
}

int main(int argc, char **argv)
{
    GHashTable *words = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (int i = 0; i < 500; i++)
        g_hash_table_insert(words, g_strdup_printf("word %d", i % 200), NULL);
    GHashTableIter entries;
    g_hash_table_iter_init(&entries, words);
    while (g_hash_table_iter_next(&entries, NULL, NULL))
        g_hash_table_iter_remove(&entries);
    g_hash_table_unref(words);

    for (int i = 0; i < 100; i++) {
        GHashTable *small = g_hash_table_new(NULL, NULL);
        g_hash_table_add(small, &entries);
        g_hash_table_contains(small, NULL);
        g_hash_table_destroy(small);
    }
    g_hash_table_add(g_hash_table_new(own_hash, NULL), GINT_TO_POINTER(1));
    puts("done");
    if (argc > 1 && g_str_equal(argv[1], "crash"))
        abort();
    if (argc > 1)
        pause();
    return 0;
}
