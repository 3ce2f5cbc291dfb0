/*
 * Ends a copy of khashl.h in which khashl.c has given some names the prefix lab_real_. Every kind
 * of table is built on one whose keys are whole buckets, and that one is recorded. The macro that
 * the program uses describes the key, with which a bucket begins.
 */
#pragma once
#pragma GCC system_header

#include "slots.inc"

#define LAB_KHASHL_IS_USED(table, index) __kh_used((table)->used, index)

#ifdef lab_real_KHASHE_INIT /* an ensemble hashes the key, and then picks one of its tables */
#define LAB_KHASHL_WITH_HASH(type, scope, table_t, prefix, bucket_t)                              \
    scope khint_t prefix##_getp_core(const table_t *lab_table, const bucket_t *lab_key,           \
                                     khint_t lab_hash)                                            \
        LAB_SLOTS_GET(type, lab_key, lab_real_##prefix##_getp_core(lab_table, lab_key, lab_hash), \
                      (void)0)                                                                    \
    scope khint_t prefix##_putp_core(table_t *lab_table, const bucket_t *lab_key,                 \
                                     khint_t lab_hash, int *lab_absent)                           \
        LAB_SLOTS_PUT(type, lab_key,                                                              \
                      lab_real_##prefix##_putp_core(lab_table, lab_key, lab_hash, lab_absent),    \
                      (void)0)
#else
#define LAB_KHASHL_WITH_HASH(type, scope, table_t, prefix, bucket_t)
#endif

#define LAB_KHASHL_FUNCTIONS(type, scope, table_t, prefix, bucket_t, hash)                        \
    LAB_SLOTS_ACCESSORS(type, table_t, bucket_t, LAB_KHASHL_IS_USED, hash)                        \
    LAB_SLOTS_EMPTY(type, scope, table_t, prefix##_destroy, LAB_EVENT_DESTROY)                    \
    LAB_SLOTS_EMPTY(type, scope, table_t, prefix##_clear, LAB_EVENT_CLEAR)                        \
    LAB_SLOTS_CHANGE(type, scope, table_t, prefix##_resize, LAB_EVENT_RESERVE)                    \
    LAB_SLOTS_CHANGE(type, scope, table_t, prefix##_del, LAB_EVENT_ERASE)                         \
    LAB_KHASHL_WITH_HASH(type, scope, table_t, prefix, bucket_t)                                  \
    scope khint_t prefix##_getp(const table_t *lab_table, const bucket_t *lab_key)                \
        LAB_SLOTS_GET(type, lab_key, lab_real_##prefix##_getp(lab_table, lab_key), (void)0)       \
    scope khint_t prefix##_putp(table_t *lab_table, const bucket_t *lab_key, int *lab_absent)     \
        LAB_SLOTS_PUT(type, lab_key, lab_real_##prefix##_putp(lab_table, lab_key, lab_absent),    \
                      (void)0)                                                                    \
    scope khint_t prefix##_get(const table_t *lab_table, bucket_t lab_key)                        \
    {                                                                                             \
        return prefix##_getp(lab_table, &lab_key);                                                \
    }                                                                                             \
    scope khint_t prefix##_put(table_t *lab_table, bucket_t lab_key, int *lab_absent)             \
    {                                                                                             \
        return prefix##_putp(lab_table, &lab_key, lab_absent);                                    \
    }

/* This one comes last in KHASHL_INIT. */
#define __KHASHL_IMPL_DEL(scope, table_t, prefix, bucket_t, hash)                                 \
    lab_real___KHASHL_IMPL_DEL(scope, table_t, prefix, bucket_t, hash)                            \
    LAB_KHASHL_FUNCTIONS(lab_khashl_##table_t, scope, table_t, prefix, bucket_t, hash)

#define LAB_KHASHL(table_t, name, key_t, value_size, hash, equality, definitions)                 \
    LAB_QUIET                                                                                     \
    LAB_SLOTS_TYPE(lab_khashl_##table_t, "khashl", #name, sizeof(key_t), value_size, #hash,       \
                   #equality)                                                                     \
    definitions LAB_QUIET_END

#define KHASHL_INIT(scope, table_t, prefix, key_t, hash, equality)                                \
    LAB_KHASHL(table_t, table_t, key_t, 0, hash, equality,                                        \
               lab_real_KHASHL_INIT(scope, table_t, prefix, key_t, hash, equality))
#define KHASHL_SET_INIT(scope, table_t, prefix, key_t, hash, equality)                            \
    LAB_KHASHL(table_t, table_t, key_t, 0, hash, equality,                                        \
               lab_real_KHASHL_SET_INIT(scope, table_t, prefix, key_t, hash, equality))
#define KHASHL_MAP_INIT(scope, table_t, prefix, key_t, value_t, hash, equality)                   \
    LAB_KHASHL(table_t, table_t, key_t, sizeof(value_t), hash, equality,                          \
               lab_real_KHASHL_MAP_INIT(scope, table_t, prefix, key_t, value_t, hash, equality))

/* A table that caches hashes computes them outside the recorded one, but in the site's time. */
#define LAB_KHASHL_HASHING(scope, table_t, prefix, key_t)                                         \
    scope khint_t prefix##_get(const table_t *lab_table, key_t lab_key)                           \
    {                                                                                             \
        LAB_SLOTS_BUSY(lab_khashl_##table_t);                                                     \
        return lab_real_##prefix##_get(lab_table, lab_key);                                       \
    }                                                                                             \
    scope khint_t prefix##_put(table_t *lab_table, key_t lab_key, int *lab_absent)                \
    {                                                                                             \
        LAB_SLOTS_BUSY(lab_khashl_##table_t);                                                     \
        return lab_real_##prefix##_put(lab_table, lab_key, lab_absent);                           \
    }

#define KHASHL_CSET_INIT(scope, table_t, prefix, key_t, hash, equality)                           \
    LAB_KHASHL(table_t, table_t, key_t, 0, hash, equality,                                        \
               lab_real_KHASHL_CSET_INIT(scope, table_t, prefix, key_t, hash, equality)           \
               LAB_KHASHL_HASHING(scope, table_t, prefix, key_t))
#define KHASHL_CMAP_INIT(scope, table_t, prefix, key_t, value_t, hash, equality)                  \
    LAB_KHASHL(table_t, table_t, key_t, sizeof(value_t), hash, equality,                          \
               lab_real_KHASHL_CMAP_INIT(scope, table_t, prefix, key_t, value_t, hash, equality)  \
               LAB_KHASHL_HASHING(scope, table_t, prefix, key_t))

#ifdef lab_real_KHASHE_INIT
#define KHASHE_INIT(scope, table_t, prefix, key_t, hash, equality)                                \
    LAB_KHASHL(table_t##_sub, table_t, key_t, 0, hash, equality,                                  \
               lab_real_KHASHE_INIT(scope, table_t, prefix, key_t, hash, equality))
#define KHASHE_SET_INIT(scope, table_t, prefix, key_t, hash, equality)                            \
    LAB_KHASHL(table_t##_sub, table_t, key_t, 0, hash, equality,                                  \
               lab_real_KHASHE_SET_INIT(scope, table_t, prefix, key_t, hash, equality))
#define KHASHE_MAP_INIT(scope, table_t, prefix, key_t, value_t, hash, equality)                   \
    LAB_KHASHL(table_t##_sub, table_t, key_t, sizeof(value_t), hash, equality,                    \
               lab_real_KHASHE_MAP_INIT(scope, table_t, prefix, key_t, value_t, hash, equality))
#endif
