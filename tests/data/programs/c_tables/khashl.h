/*
 * Stands in for klib's khashl.h, which no package has. Its macros have the same names and call one
 * another in the same way, but its table is only a list of slots that is searched from the start.
 */
#ifdef __clang_analyzer__ /* The reserved names are klib's. */
#pragma clang diagnostic ignored "-Wreserved-identifier"
#endif
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types. */
#ifndef __AC_KHASHL_H
#define __AC_KHASHL_H

#include <stdlib.h>
#include <string.h>

typedef unsigned khint_t;
enum { SLOTS = 512 };

#define __kh_used(used, i) ((used)[i])
#define kh_size(h) ((h)->count)
#define kh_end(h) ((khint_t)SLOTS)
#define kh_key(h, i) ((h)->keys[i].key)
#define kh_val(h, i) ((h)->keys[i].val)
#define kh_exist(h, i) __kh_used((h)->used, i)

#define kh_hash_uint32(key) (key)
#define kh_hash_str(key) ((khint_t)strlen(key))
#define kh_eq_generic(a, b) ((a) == (b))
#define kh_eq_str(a, b) (strcmp(a, b) == 0)

#define __KHASHL_IMPL_MOST(scope, table, prefix, bucket, equal)           \
    typedef struct {                                                      \
        khint_t bits, count;                                              \
        char used[SLOTS];                                                 \
        bucket keys[SLOTS];                                               \
    } table;                                                              \
    scope table *prefix##_init(void)                                      \
    {                                                                     \
        return (table *)calloc(1, sizeof(table));                         \
    }                                                                     \
    scope void prefix##_destroy(table *h)                                 \
    {                                                                     \
        free(h);                                                          \
    }                                                                     \
    scope void prefix##_clear(table *h)                                   \
    {                                                                     \
        memset(h, 0, sizeof *h);                                          \
    }                                                                     \
    scope int prefix##_resize(table *h, khint_t slots)                    \
    {                                                                     \
        return h && slots <= SLOTS ? 0 : -1;                              \
    }                                                                     \
    scope khint_t prefix##_getp(const table *h, const bucket *key)        \
    {                                                                     \
        khint_t i = 0;                                                    \
        while (i < SLOTS && !(h->used[i] && equal(h->keys[i], *key)))     \
            i++;                                                          \
        return i;                                                         \
    }                                                                     \
    scope khint_t prefix##_putp(table *h, const bucket *key, int *absent) \
    {                                                                     \
        khint_t i = prefix##_getp(h, key);                                \
        *absent = i == SLOTS;                                             \
        if (*absent) {                                                    \
            i = (khint_t)strlen(h->used);                                 \
            h->keys[i] = *key;                                            \
            h->used[i] = 1;                                               \
            h->count++;                                                   \
        }                                                                 \
        return i;                                                         \
    }

#define __KHASHL_IMPL_DEL(scope, table, prefix, bucket, hash) \
    scope int prefix##_del(table *h, khint_t i)               \
    {                                                         \
        h->used[i] = 0;                                       \
        h->count--;                                           \
        return 1;                                             \
    }

#define KHASHL_INIT(scope, table, prefix, bucket, hash, equal) \
    __KHASHL_IMPL_MOST(scope, table, prefix, bucket, equal)    \
    __KHASHL_IMPL_DEL(scope, table, prefix, bucket, hash)

#define AROUND_BUCKETS(scope, table, inner, key_t, hash, equal) \
    scope khint_t inner##_hash(table##_bucket a)                \
    {                                                           \
        return hash(a.key);                                     \
    }                                                           \
    scope int inner##_equal(table##_bucket a, table##_bucket b) \
    {                                                           \
        return equal(a.key, b.key);                             \
    }

#define KHASHL_MAP_INIT(scope, table, prefix, key_t, value_t, hash, equal)                   \
    typedef struct {                                                                         \
        key_t key;                                                                           \
        value_t val;                                                                         \
    } __attribute__((packed)) table##_bucket;                                                \
    AROUND_BUCKETS(scope, table, prefix##_m, key_t, hash, equal)                             \
    KHASHL_INIT(scope, table, prefix##_m, table##_bucket, prefix##_m_hash, prefix##_m_equal) \
    scope khint_t prefix##_get(const table *h, key_t key)                                    \
    {                                                                                        \
        table##_bucket b;                                                                    \
        b.key = key;                                                                         \
        return prefix##_m_getp(h, &b);                                                       \
    }                                                                                        \
    scope khint_t prefix##_put(table *h, key_t key, int *absent)                             \
    {                                                                                        \
        table##_bucket b;                                                                    \
        b.key = key;                                                                         \
        b.val = 0;                                                                           \
        return prefix##_m_putp(h, &b, absent);                                               \
    }

#define KHASHL_CSET_INIT(scope, table, prefix, key_t, hash, equal)                              \
    typedef struct {                                                                            \
        key_t key;                                                                              \
    } table##_bucket;                                                                           \
    AROUND_BUCKETS(scope, table, prefix##_cs, key_t, hash, equal)                               \
    KHASHL_INIT(scope, table, prefix##_cs, table##_bucket, prefix##_cs_hash, prefix##_cs_equal) \
    scope khint_t prefix##_get(const table *h, key_t key)                                       \
    {                                                                                           \
        table##_bucket b;                                                                       \
        b.key = key;                                                                            \
        return prefix##_cs_getp(h, &b);                                                         \
    }                                                                                           \
    scope khint_t prefix##_put(table *h, key_t key, int *absent)                                \
    {                                                                                           \
        table##_bucket b;                                                                       \
        b.key = key;                                                                            \
        return prefix##_cs_putp(h, &b, absent);                                                 \
    }

#endif
/* NOLINTEND(bugprone-macro-parentheses) */
