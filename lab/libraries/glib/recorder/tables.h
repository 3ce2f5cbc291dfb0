/* What the recorder knows of a program's GHashTables, for the functions that stand before GLib's.
 */
#pragma once

#include "lab/recorder/inside.h"

/* GLib's own types, so that its headers need not be installed. */
typedef unsigned hash_function(const void *key);
typedef int equal_function(const void *one, const void *other);
struct iterator {
    void *words[5];
};

unsigned g_hash_table_size(void *table);
void *g_hash_table_iter_get_hash_table(struct iterator *iterator);
void g_hash_table_iter_init(struct iterator *iterator, void *table);
int g_hash_table_iter_next(struct iterator *iterator, void **key, void **value);

/* GLib's own g_hash_table_NAME. */
#define REAL(name)                                                    \
    ({                                                                \
        static void *cache;                                           \
        cache = cache ? cache : glib_function("g_hash_table_" #name); \
        (__typeof__(&g_hash_table_##name))cache;                      \
    })
void *glib_function(const char *name);

/* All the tables that one call in the program makes with one hash and one equality. */
struct site;
struct site *site_of(const void *caller, hash_function *hash, equal_function *equal);

/* A table that the recorder did not see made has no site, and nothing of it is recorded. */
struct table {
    void *address;
    struct site *site;
    uint64_t references;
};
void table_adopt(void *address, struct site *site);
/* Adds to its references first. One that has none left is not found again. */
struct table table_at(void *address, int references);
/* The mark under which its time is sampled. */
uint64_t table_mark(struct table table);

void table_record(struct table table, enum recorder_event event, size_t amount);
/* For a key that GLib is about to hash. */
void table_record_key(struct table table, enum recorder_event event, const void *key);
/* For a key that stays in the table, so that table_record_removal need not read it. */
void table_keep_key(struct table table, const void *key);
/* For an entry that a walk is about to remove. Its key may have been freed. */
void table_record_removal(struct table table, const void *key);

/* The key that an iterator gave last. */
void iterator_set_key(const struct iterator *iterator, const void *key);
const void *iterator_key(const struct iterator *iterator);
