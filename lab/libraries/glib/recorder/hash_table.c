/*
 * Stands in front of GLib's g_hash_table functions when the recorder is preloaded. GLib's calls to
 * itself do not come here, so a table that it makes for its own use is left out.
 */
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>

#include "lab/recorder/addresses.h"
#include "lab/recorder/marks.h"
#include "lab/recorder/recorder.h"

/* GLib's own types, so that its headers need not be installed. */
typedef unsigned hash_function(const void *key);
typedef int equal_function(const void *one, const void *other);
struct iterator {
    void *words[6];
};

/* GLib may have been loaded by dlopen, where RTLD_NEXT does not look. */
static void *in_glib(const char *name, void **cache)
{
    if (!*cache) {
        void *glib = dlopen("libglib-2.0.so.0", RTLD_LAZY | RTLD_NOLOAD);
        *cache = dlsym(glib ? glib : RTLD_NEXT, name);
    }
    return *cache;
}
#define REAL(name)                                                                \
    ({                                                                            \
        static void *cache;                                                       \
        (__typeof__(&g_hash_table_##name))in_glib("g_hash_table_" #name, &cache); \
    })
#define EXPORT(result, name, ...)                                                   \
    __attribute__((visibility("default"))) result g_hash_table_##name(__VA_ARGS__); \
    result g_hash_table_##name(__VA_ARGS__)

unsigned g_hash_table_size(void *table);
void *g_hash_table_iter_get_hash_table(struct iterator *iterator);
void g_hash_table_iter_init(struct iterator *iterator, void *table);
int g_hash_table_iter_next(struct iterator *iterator, void **key, void **value);

enum key_form { FORM_POINTER, FORM_TEXT, FORM_INT, FORM_INT64, FORM_DOUBLE, FORM_OPAQUE };
static const struct {
    const char *hash, *equal, *key_type;
} FORMS[] = {
    [FORM_POINTER] = {"g_direct_hash", "g_direct_equal", "integer"},
    [FORM_TEXT] = {"g_str_hash", "g_str_equal", "text"},
    [FORM_INT] = {"g_int_hash", "g_int_equal", "u32"},
    [FORM_INT64] = {"g_int64_hash", "g_int64_equal", "integer"},
    [FORM_DOUBLE] = {"g_double_hash", "g_double_equal", "f64"},
    [FORM_OPAQUE] = {NULL, NULL, "opaque"},
};

/* All the tables that one call in the program makes with one hash. */
struct site {
    struct recorder_site recorded;
    struct site *next;
    const void *caller;
    hash_function *hash;
    enum key_form form;
    char name[256];
};

struct table {
    const void *address;
    struct site *site;
    uint64_t references;
    const void *last_key; /* that an iterator gave */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct addresses tables;
static struct site *sites;

static void take_lock(void)
{
    pthread_mutex_lock(&lock);
}

static void drop_lock(void)
{
    pthread_mutex_unlock(&lock);
}

__attribute__((constructor)) static void guard_forks(void)
{
    pthread_atfork(take_lock, drop_lock, drop_lock);
}

/* Gives the mark that it replaces. */
static uint64_t set_mark(uint64_t site)
{
    if (!marks_are_sampled())
        return MARK_PROGRAM;
    volatile uint64_t *mark = marks_own();
    const uint64_t before = *mark;
    *mark = site;
    return before;
}

static void restore_mark(const uint64_t *before)
{
    set_mark(*before);
}

/* The time to the end of the block is the recorder's own, unless the mark is set again. */
#define MARK_BLOCK \
    __attribute__((cleanup(restore_mark), unused)) const uint64_t before = set_mark(MARK_RECORDER)

static bool is_named(void *function, const char *name)
{
    return function == in_glib(name, &(void *){NULL}) || function == dlsym(RTLD_DEFAULT, name);
}

static enum key_form form_of(hash_function *hash, equal_function *equal)
{
    enum key_form form = FORM_POINTER;
    while (form < FORM_OPAQUE &&
           !((hash ? is_named((void *)hash, FORMS[form].hash) : form == FORM_POINTER) &&
             (equal ? is_named((void *)equal, FORMS[form].equal) : form == FORM_POINTER)))
        form++;
    return form == FORM_OPAQUE && !hash ? FORM_POINTER : form;
}

/* The name is that of the file and the offset of the call, as addr2line takes them. */
static struct site *site_of(const void *caller, hash_function *hash, equal_function *equal)
{
    for (struct site *site = __atomic_load_n(&sites, __ATOMIC_ACQUIRE); site; site = site->next)
        if (site->caller == caller && site->hash == hash)
            return site;
    struct site *site = private_memory(sizeof *site);
    if (!site)
        return NULL;
    Dl_info place = {.dli_fname = "?"};
    dladdr(caller, &place);
    const enum key_form form = form_of(hash, equal);
    *site = (struct site){{site->name, "glib", FORMS[form].key_type, sizeof(void *), sizeof(void *),
                           .has_direct_keys = form == FORM_POINTER},
                          .caller = caller,
                          .hash = hash,
                          .form = form};
    snprintf(site->name, sizeof site->name, "GHashTable from %s+0x%tx", basename(place.dli_fname),
             (const char *)caller - 1 - (const char *)place.dli_fbase);
    site->recorded.type_id = form;
    for (const char *at = site->name; *at; at++)
        site->recorded.type_id = (site->recorded.type_id + (unsigned char)*at) * 0x100000001b3;
    take_lock();
    site->next = sites;
    __atomic_store_n(&sites, site, __ATOMIC_RELEASE);
    drop_lock();
    return site;
}

/* A copy of the table's entry as it was, after the changes. Its site is NULL if it is unknown. */
static struct table look_up(const void *address, int references, const void *const *last_key)
{
    take_lock();
    struct table *table = addresses_find(&tables, address, sizeof *table);
    if (table) {
        table->references += (uint64_t)references;
        table->last_key = last_key ? *last_key : table->last_key;
    }
    const struct table copy = table ? *table : (struct table){0};
    if (table && table->references == 0)
        addresses_remove(&tables, table, sizeof *table);
    drop_lock();
    return copy;
}

static bool send(struct site *site, void *table, enum recorder_event event, const void *key,
                 size_t amount)
{
    if (marks_are_sampled())
        return true;
    uint64_t word = (uintptr_t)key;
    const bool has_key = event <= RECORDER_HOLD, is_text = has_key && site->form == FORM_TEXT;
    if (is_text) {
        amount = strlen(key);
    } else if (has_key) {
        if (site->form == FORM_OPAQUE)
            word = site->hash(key);
        else if (site->form == FORM_INT)
            word = *(const uint32_t *)key;
        else if (site->form != FORM_POINTER)
            memcpy(&word, key, sizeof word);
        amount = recorder_word_length(word);
    }
    return lab_recorder.record(&site->recorded, table, REAL(size)(table), event,
                               is_text ? key : &word, amount);
}

/* In a sampled run it starts the site's time instead; an iteration calls the program back. */
static void record_at(struct site *site, void *table, enum recorder_event event, const void *key,
                      size_t amount)
{
    set_mark(site && event != RECORDER_BEGIN ? site->recorded.type_id : MARK_PROGRAM);
    if (!site || send(site, table, event, key, amount))
        return;
    struct iterator iterator;
    REAL(iter_init)(&iterator, table);
    for (void *held; REAL(iter_next)(&iterator, &held, NULL);)
        send(site, table, RECORDER_HOLD, held, 0);
    send(site, table, event, key, amount);
}

static void record(void *table, enum recorder_event event, const void *key, size_t amount)
{
    record_at(look_up(table, 0, NULL).site, table, event, key, amount);
}

static void *adopt(void *address, struct site *site)
{
    MARK_BLOCK;
    if (!site)
        return address;
    take_lock();
    struct table *table = addresses_find(&tables, address, sizeof *table);
    const bool was_known = table != NULL; /* GLib itself dropped the last reference to the other */
    table = table ? table : addresses_add(&tables, address, sizeof *table);
    if (table)
        *table = (struct table){address, site, 1};
    drop_lock();
    if (was_known)
        send(site, address, RECORDER_DESTROY, NULL, 0);
    send(site, address, RECORDER_RESERVE, NULL, 0);
    return address;
}

EXPORT(void *, new, hash_function *hash, equal_function *equal)
{
    return adopt(REAL(new)(hash, equal), site_of(__builtin_return_address(0), hash, equal));
}

EXPORT(void *, new_full, hash_function *hash, equal_function *equal, void *free_key,
       void *free_value)
{
    return adopt(REAL(new_full)(hash, equal, free_key, free_value),
                 site_of(__builtin_return_address(0), hash, equal));
}

EXPORT(void *, new_similar, void *other)
{
    return adopt(REAL(new_similar)(other), look_up(other, 0, NULL).site);
}

EXPORT(void *, ref, void *table)
{
    look_up(table, 1, NULL);
    return REAL(ref)(table);
}

EXPORT(void, unref, void *table)
{
    MARK_BLOCK;
    const struct table known = look_up(table, -1, NULL);
    if (known.references == 0)
        record_at(known.site, table, RECORDER_DESTROY, NULL, 0);
    REAL(unref)(table);
}

EXPORT(void, destroy, void *table)
{
    MARK_BLOCK;
    const struct table known = look_up(table, -1, NULL);
    record_at(known.site, table, known.references ? RECORDER_CLEAR : RECORDER_DESTROY, NULL, 0);
    REAL(destroy)(table);
}

/* A function that is one event, with its parameters and then its arguments in parentheses. */
#define UNWRAP(...) __VA_ARGS__
#define EVENT(result, name, event, key, amount, parameters, arguments) \
    EXPORT(result, name, UNWRAP parameters)                            \
    {                                                                  \
        MARK_BLOCK;                                                    \
        record(table, RECORDER_##event, key, amount);                  \
        return REAL(name)(UNWRAP arguments);                           \
    }
/* clang-format off */
#define ON_KEY(result, name, event) \
    EVENT(result, name, event, key, 0, (void *table, void *key), (table, key))
#define ON_KEY_AND_VALUE(name) \
    EVENT(int, name, INSERT, key, 0, (void *table, void *key, void *value), (table, key, value))
#define ON_KEY_EXTENDED(name, event) \
    EVENT(int, name, event, key, 0, (void *table, void *key, void **stored, void **value), \
          (table, key, stored, value))
#define ON_ALL(result, name, event) \
    EVENT(result, name, event, NULL, table ? REAL(size)(table) : 0, (void *table), (table))
#define ON_EACH(result, name) \
    EVENT(result, name, BEGIN, NULL, table ? REAL(size)(table) : 0, \
          (void *table, void *function, void *data), (table, function, data))

ON_KEY(void *, lookup, FIND)
ON_KEY(int, contains, FIND)
ON_KEY_EXTENDED(lookup_extended, FIND)
ON_KEY(int, add, INSERT)
ON_KEY_AND_VALUE(insert)
ON_KEY_AND_VALUE(replace)
ON_KEY(int, remove, ERASE)
ON_KEY(int, steal, ERASE)
ON_KEY_EXTENDED(steal_extended, ERASE)
ON_ALL(void, remove_all, CLEAR)
ON_ALL(void, steal_all, CLEAR)
ON_ALL(void *, get_keys, BEGIN)
ON_ALL(void *, get_values, BEGIN)
ON_EACH(void, foreach)
ON_EACH(void *, find)
ON_EACH(unsigned, foreach_remove)
ON_EACH(unsigned, foreach_steal)
/* clang-format on */

EXPORT(void, iter_init, struct iterator *iterator, void *table)
{
    MARK_BLOCK;
    record(table, RECORDER_BEGIN, NULL, 0);
    REAL(iter_init)(iterator, table);
}

EXPORT(int, iter_next, struct iterator *iterator, void **key, void **value)
{
    void *table = REAL(iter_get_hash_table)(iterator), *found;
    if (!REAL(iter_next)(iterator, &found, value))
        return false;
    MARK_BLOCK;
    record_at(look_up(table, 0, &(const void *){found}).site, table, RECORDER_ADVANCE, NULL, 1);
    if (key)
        *key = found;
    return true;
}

static void record_removal(struct iterator *iterator)
{
    void *table = REAL(iter_get_hash_table)(iterator);
    const struct table known = look_up(table, 0, NULL);
    record_at(known.site, table, RECORDER_ERASE, known.last_key, 0);
}

EXPORT(void, iter_remove, struct iterator *iterator)
{
    MARK_BLOCK;
    record_removal(iterator);
    REAL(iter_remove)(iterator);
}

EXPORT(void, iter_steal, struct iterator *iterator)
{
    MARK_BLOCK;
    record_removal(iterator);
    REAL(iter_steal)(iterator);
}
