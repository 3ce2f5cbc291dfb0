/*
 * Stands in front of GLib's g_hash_table functions when the recorder is preloaded: all of them but
 * _size and _iter_get_hash_table, which only read a field. GLib's calls to itself do not come here,
 * so a table that it makes for its own use is left out.
 */
#include "lab/libraries/glib/recorder/tables.h"
#include "lab/recorder/marks.h"

#define EXPORT(result, name, ...)                     \
    EXPORTED result g_hash_table_##name(__VA_ARGS__); \
    result g_hash_table_##name(__VA_ARGS__)
#define UNWRAP(...) __VA_ARGS__

/* One call of the program's. In a sampled run, the thread's mark says whose time it is taking. */
struct call {
    struct table table;
    volatile uint64_t *mark;
    uint64_t before;
};

static void charge(const struct call *call, uint64_t mark)
{
    if (call->mark)
        *call->mark = mark;
}

/* Finding the table is the recorder's own time, and what follows is the site's. */
static inline struct call call_begin(void)
{
    struct call call = {.mark = marks_own_if_sampled()};
    call.before = call.mark ? *call.mark : MARK_PROGRAM;
    charge(&call, MARK_RECORDER);
    return call;
}

static void call_end(const struct call *call)
{
    charge(call, call->before);
}

/* Declares `call`, which lasts to the end of the block. */
#define CALL(address, references)                                       \
    __attribute__((cleanup(call_end))) struct call call = call_begin(); \
    call.table = table_at(address, references)
/* GLib's function, with the time from here on charged to the table's site. */
#define TIMED(name) (charge(&call, table_mark(call.table)), REAL(name))

/* ---- Lifetime ---- */

/* The rest of a function that makes a table. */
#define MAKE(name, its_site, ...)          \
    call.table.site = its_site;            \
    void *made = TIMED(name)(__VA_ARGS__); \
    charge(&call, MARK_RECORDER);          \
    table_adopt(made, call.table.site);    \
    return made

EXPORT(void *, new, hash_function *hash, equal_function *equal)
{
    CALL(NULL, 0);
    MAKE(new, site_of(__builtin_return_address(0), hash, equal), hash, equal);
}

EXPORT(void *, new_full, hash_function *hash, equal_function *equal, void *free_key,
       void *free_value)
{
    CALL(NULL, 0);
    MAKE(new_full, site_of(__builtin_return_address(0), hash, equal), hash, equal, free_key,
         free_value);
}

EXPORT(void *, new_similar, void *other)
{
    CALL(NULL, 0);
    MAKE(new_similar, table_at(other, 0).site, other);
}

EXPORT(void *, ref, void *table)
{
    CALL(table, 1);
    return TIMED(ref)(table);
}

EXPORT(void, unref, void *table)
{
    CALL(table, -1);
    if (call.table.references == 0)
        table_record(call.table, RECORDER_DESTROY, 0);
    TIMED(unref)(table);
}

EXPORT(void, destroy, void *table)
{
    CALL(table, -1);
    table_record(call.table, call.table.references ? RECORDER_CLEAR : RECORDER_DESTROY, 0);
    TIMED(destroy)(table);
}

/* ---- One key. The macros take parameters, and then arguments, in parentheses. ---- */

#define ON_KEY(result, name, event, parameters, arguments)   \
    EXPORT(result, name, UNWRAP parameters)                  \
    {                                                        \
        CALL(table, 0);                                      \
        table_record_key(call.table, RECORDER_##event, key); \
        return TIMED(name)(UNWRAP arguments);                \
    }
/* clang-format off */
ON_KEY(void *, lookup, FIND, (void *table, void *key), (table, key))
ON_KEY(int, contains, FIND, (void *table, void *key), (table, key))
ON_KEY(int, remove, ERASE, (void *table, void *key), (table, key))
ON_KEY(int, steal, ERASE, (void *table, void *key), (table, key))
ON_KEY(int, lookup_extended, FIND, (void *table, void *key, void **stored, void **value), (table, key, stored, value))
ON_KEY(int, steal_extended, ERASE, (void *table, void *key, void **stored, void **value), (table, key, stored, value))
/* clang-format on */

/* Unlike the next two, it keeps the old key if there is one, and may free the new. */
EXPORT(int, insert, void *table, void *key, void *value)
{
    CALL(table, 0);
    table_record_key(call.table, RECORDER_INSERT, key);
    const int is_new = TIMED(insert)(table, key, value);
    if (is_new)
        table_keep_key(call.table, key);
    return is_new;
}

EXPORT(int, replace, void *table, void *key, void *value)
{
    CALL(table, 0);
    table_record_key(call.table, RECORDER_INSERT, key);
    table_keep_key(call.table, key);
    return TIMED(replace)(table, key, value);
}

EXPORT(int, add, void *table, void *key)
{
    CALL(table, 0);
    table_record_key(call.table, RECORDER_INSERT, key);
    table_keep_key(call.table, key);
    return TIMED(add)(table, key);
}

/* ---- All entries ---- */

enum { WALKS = 1, CLEARS = 2 };

static void record_whole(struct table table, int what)
{
    if (table.site && what & WALKS)
        table_record(table, RECORDER_BEGIN, REAL(size)(table.address));
    if (what & CLEARS)
        table_record(table, RECORDER_CLEAR, 0);
}

#define ON_ALL(result, name, what, parameters, arguments) \
    EXPORT(result, name, UNWRAP parameters)               \
    {                                                     \
        CALL(table, 0);                                   \
        record_whole(call.table, what);                   \
        return TIMED(name)(UNWRAP arguments);             \
    }
/* clang-format off */
ON_ALL(void, remove_all, CLEARS, (void *table), (table))
ON_ALL(void, steal_all, CLEARS, (void *table), (table))
ON_ALL(void *, get_keys, WALKS, (void *table), (table))
ON_ALL(void *, get_values, WALKS, (void *table), (table))
ON_ALL(void *, get_keys_as_array, WALKS, (void *table, unsigned *length), (table, length))
/* From GLib 2.76. */
ON_ALL(void *, get_keys_as_ptr_array, WALKS, (void *table), (table))
ON_ALL(void *, get_values_as_ptr_array, WALKS, (void *table), (table))
ON_ALL(void *, steal_all_keys, WALKS | CLEARS, (void *table), (table))
ON_ALL(void *, steal_all_values, WALKS | CLEARS, (void *table), (table))
/* clang-format on */

/* ---- Walks that call the program back, whose time is the program's own ---- */

typedef void visit_function(void *key, void *value, void *data);
typedef int test_function(void *key, void *value, void *data);

struct walk {
    const struct call *call;
    uint64_t site_mark;
    void *function, *data;
    bool removes; /* the entries that pass the test */
};

static void begin_callback(const struct walk *walk)
{
    if (!walk->call->mark)
        table_record(walk->call->table, RECORDER_ADVANCE, 1);
    charge(walk->call, walk->call->before);
}

static void visit(void *key, void *value, void *context)
{
    const struct walk *walk = context;
    begin_callback(walk);
    ((visit_function *)walk->function)(key, value, walk->data);
    charge(walk->call, walk->site_mark);
}

static int test(void *key, void *value, void *context)
{
    const struct walk *walk = context;
    begin_callback(walk);
    const int passes = ((test_function *)walk->function)(key, value, walk->data);
    charge(walk->call, walk->site_mark);
    if (passes && walk->removes)
        table_record_removal(walk->call->table, key);
    return passes;
}

/* A null function is passed on, for GLib to refuse. */
#define ON_EACH(result, name, step, removes)                                         \
    EXPORT(result, name, void *table, void *function, void *data)                    \
    {                                                                                \
        CALL(table, 0);                                                              \
        struct walk walk = {&call, table_mark(call.table), function, data, removes}; \
        table_record(call.table, RECORDER_BEGIN, 0);                                 \
        return TIMED(name)(table, function ? (void *)(step) : NULL, &walk);          \
    }
ON_EACH(void, foreach, visit, false)
ON_EACH(void *, find, test, false)
ON_EACH(unsigned, foreach_remove, test, true)
ON_EACH(unsigned, foreach_steal, test, true)

/* ---- Iterators ---- */

/* GLib complains of a null iterator once, in the function that the program called. */
static void *table_of(struct iterator *iterator)
{
    return iterator ? REAL(iter_get_hash_table)(iterator) : NULL;
}

EXPORT(void, iter_init, struct iterator *iterator, void *table)
{
    CALL(table, 0);
    table_record(call.table, RECORDER_BEGIN, 0);
    TIMED(iter_init)(iterator, table);
}

EXPORT(int, iter_next, struct iterator *iterator, void **key, void **value)
{
    CALL(table_of(iterator), 0);
    void *found;
    if (!TIMED(iter_next)(iterator, &found, value))
        return false;
    if (!call.mark) {
        iterator_set_key(iterator, found);
        table_record(call.table, RECORDER_ADVANCE, 1);
    }
    if (key)
        *key = found;
    return true;
}

/* It stores through the iterator, as a program may through a pointer to the value: no operation. */
EXPORT(void, iter_replace, struct iterator *iterator, void *value)
{
    CALL(table_of(iterator), 0);
    TIMED(iter_replace)(iterator, value);
}

EXPORT(void, iter_remove, struct iterator *iterator)
{
    CALL(table_of(iterator), 0);
    table_record_removal(call.table, iterator_key(iterator));
    TIMED(iter_remove)(iterator);
}

EXPORT(void, iter_steal, struct iterator *iterator)
{
    CALL(table_of(iterator), 0);
    table_record_removal(call.table, iterator_key(iterator));
    TIMED(iter_steal)(iterator);
}
