#include "lab/libraries/glib/recorder/tables.h"

#include <dlfcn.h>
#include <stdio.h>

#include "lab/recorder/addresses.h"
#include "lab/recorder/caller.h"
#include "lab/recorder/marks.h"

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

struct site {
    struct recorder_site recorded;
    struct site *next;
    const void *caller;
    hash_function *hash;
    equal_function *equal;
    enum key_form form;
    char name[256];
};

struct position {
    const void *iterator, *key;
};

static struct site *sites;
static struct addresses tables, positions; /* under inherited_lock */

/* GLib may have been loaded by dlopen, where RTLD_NEXT does not look. */
void *glib_function(const char *name)
{
    const int saved = errno;
    void *function = dlsym(RTLD_NEXT, name),
         *glib = function ? NULL : dlopen("libglib-2.0.so.0", RTLD_LAZY | RTLD_NOLOAD);
    errno = saved;
    return glib ? dlsym(glib, name) : function;
}

/* ---- Sites ---- */

static bool is_named(void *function, const char *name)
{
    return function == glib_function(name) || function == dlsym(RTLD_DEFAULT, name);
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
struct site *site_of(const void *caller, hash_function *hash, equal_function *equal)
{
    for (struct site *site = __atomic_load_n(&sites, __ATOMIC_ACQUIRE); site; site = site->next)
        if (site->caller == caller && site->hash == hash && site->equal == equal)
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
                          .equal = equal,
                          .form = form};
    snprintf(site->name, sizeof site->name, "GHashTable from %s+0x%tx", basename(place.dli_fname),
             (const char *)caller - 1 - (const char *)place.dli_fbase);
    caller_report(&place, site->name);
    site->recorded.type_id = form;
    for (const char *at = site->name; *at; at++)
        site->recorded.type_id = (site->recorded.type_id + (unsigned char)*at) * 0x100000001b3;
    do
        site->next = __atomic_load_n(&sites, __ATOMIC_RELAXED);
    while (!__sync_bool_compare_and_swap(&sites, site->next, site));
    return site;
}

/* ---- Keys ---- */

struct key {
    uint64_t word;
    const void *elsewhere; /* its bytes, unless they are the word's */
    size_t length;
};

static const void *bytes_of(const struct key *key)
{
    return key->elsewhere ? key->elsewhere : &key->word;
}

static struct key read_key(const struct site *site, const void *key)
{
    if (site->form == FORM_TEXT)
        return (struct key){0, key, strlen(key)};
    uint64_t word = (uintptr_t)key;
    if (site->form == FORM_OPAQUE)
        word = site->hash(key);
    else if (site->form == FORM_INT)
        word = *(const uint32_t *)key;
    else if (site->form != FORM_POINTER)
        memcpy(&word, key, sizeof word);
    return (struct key){word, NULL, recorder_word_length(word)};
}

static uint64_t name_of(const struct site *site, const void *key)
{
    return recorder_key_name(site->recorded.type_id, key, 0);
}

/* One that the recorder did not see inserted stands for itself, since it may have been freed. */
static struct key recall_key(const struct site *site, const void *key)
{
    struct key held = {(uintptr_t)key, NULL, recorder_word_length((uintptr_t)key)};
    if (site->form != FORM_POINTER &&
        !lab_recorder.recall(name_of(site, key), &held.elsewhere, &held.length))
        held.length = sizeof(uint32_t);
    return held;
}

/* ---- Tables ---- */

static bool is_recorded(struct table table)
{
    return table.site && !marks_are_sampled();
}

static bool try_to_send(struct table table, enum recorder_event event, struct key key)
{
    return lab_recorder.record(&table.site->recorded, table.address, REAL(size)(table.address),
                               event, bytes_of(&key), key.length);
}

static void send(struct table table, enum recorder_event event, struct key key)
{
    if (try_to_send(table, event, key))
        return;
    struct iterator iterator;
    REAL(iter_init)(&iterator, table.address);
    for (void *held; REAL(iter_next)(&iterator, &held, NULL);)
        try_to_send(table, RECORDER_HOLD, recall_key(table.site, held));
    try_to_send(table, event, key);
}

void table_record(struct table table, enum recorder_event event, size_t amount)
{
    if (is_recorded(table))
        send(table, event, (struct key){.length = amount});
}

void table_record_key(struct table table, enum recorder_event event, const void *key)
{
    if (is_recorded(table))
        send(table, event, read_key(table.site, key));
}

void table_keep_key(struct table table, const void *key)
{
    if (!is_recorded(table) || table.site->form == FORM_POINTER)
        return;
    const struct key read = read_key(table.site, key);
    lab_recorder.remember(name_of(table.site, key), bytes_of(&read), read.length);
}

void table_record_removal(struct table table, const void *key)
{
    if (is_recorded(table))
        send(table, RECORDER_ERASE, recall_key(table.site, key));
}

void table_adopt(void *address, struct site *site)
{
    if (!address || !site || !inherited_lock())
        return;
    const struct table adopted = {address, site, 1};
    struct table *table = addresses_find(&tables, address, sizeof *table);
    const struct table gone = table ? *table : (struct table){0}; /* freed by GLib itself */
    table = table ? table : addresses_add(&tables, address, sizeof *table);
    if (table)
        *table = adopted;
    inherited_unlock();
    table_record(gone, RECORDER_DESTROY, 0);
    table_record(adopted, RECORDER_EXIST, 0);
}

struct table table_at(void *address, int references)
{
    struct table copy = {address};
    if (!inherited_lock())
        return copy;
    struct table *table = addresses_find(&tables, address, sizeof *table);
    if (table) {
        table->references += (uint64_t)references;
        copy = *table;
        if (table->references == 0)
            addresses_remove(&tables, table, sizeof *table);
    }
    inherited_unlock();
    return copy;
}

uint64_t table_mark(struct table table)
{
    return table.site ? table.site->recorded.type_id : MARK_PROGRAM;
}

/* ---- Iterators. Each has its own key, since walks of one table may be nested. ---- */

void iterator_set_key(const struct iterator *iterator, const void *key)
{
    if (marks_are_sampled() || !inherited_lock())
        return;
    struct position *position = addresses_find(&positions, iterator, sizeof *position);
    position = position ? position : addresses_add(&positions, iterator, sizeof *position);
    if (position)
        position->key = key;
    inherited_unlock();
}

const void *iterator_key(const struct iterator *iterator)
{
    if (!inherited_lock())
        return NULL;
    const struct position *position = addresses_find(&positions, iterator, sizeof *position);
    const void *key = position ? position->key : NULL;
    inherited_unlock();
    return key;
}
