/* Ends a copy of khash.h in which khash.c has given some names the prefix lab_real_. */
#pragma once
#pragma GCC system_header

#include "slots.inc"

/* Values have an array of their own. Else the wait for one would pass for the program's work. */
#define LAB_KHASH_FETCH(is_map)                                                     \
    if ((is_map) && lab_meanwhile.lab_mark && lab_index != kh_end(lab_table))       \
    (void)(*(const volatile char *)&kh_val(lab_table, lab_index) + 0)

#define LAB_KHASH_FUNCTIONS(name, type, scope, table_t, key_t, value_t, is_map, hash, equality)   \
    LAB_SLOTS_TYPE(type, "khash", #name, sizeof(key_t), (is_map) ? sizeof(value_t) : 0, #hash,    \
                   #equality)                                                                     \
    LAB_SLOTS_ACCESSORS(type, table_t, key_t, lab_real_kh_exist, hash)                            \
    scope table_t *kh_init_##name(void)                                                           \
    {                                                                                             \
        LAB_SLOTS_BUSY(type);                                                                     \
        table_t *const lab_table = lab_real_kh_init_##name();                                     \
        lab_slots_changing(type(), lab_table, LAB_EVENT_EXIST, 0);                                \
        return lab_table;                                                                         \
    }                                                                                             \
    LAB_SLOTS_EMPTY(type, scope, table_t, kh_destroy_##name, LAB_EVENT_DESTROY)                   \
    LAB_SLOTS_EMPTY(type, scope, table_t, kh_clear_##name, LAB_EVENT_CLEAR)                       \
    LAB_SLOTS_CHANGE(type, scope, table_t, kh_resize_##name, LAB_EVENT_RESERVE)                   \
    LAB_SLOTS_CHANGE(type, scope, table_t, kh_del_##name, LAB_EVENT_ERASE)                        \
    scope khint_t kh_get_##name(const table_t *lab_table, key_t lab_key)                          \
        LAB_SLOTS_GET(type, &lab_key, lab_real_kh_get_##name((table_t *)lab_table, lab_key),      \
                      LAB_KHASH_FETCH(is_map))                                                    \
    scope khint_t kh_put_##name(table_t *lab_table, key_t lab_key, int *lab_absent)               \
        LAB_SLOTS_PUT(type, &lab_key, lab_real_kh_put_##name(lab_table, lab_key, lab_absent),     \
                      LAB_KHASH_FETCH(is_map))

#define LAB_KHASH(real, name, scope, key_t, value_t, is_map, hash, equality)                      \
    LAB_QUIET real                                                                                \
    LAB_KHASH_FUNCTIONS(name, lab_khash_##name, scope, kh_##name##_t, key_t, value_t, is_map,     \
                        hash, equality)                                                           \
    LAB_QUIET_END

/* The macro that defines the functions is the innermost that this version has. */
#if defined lab_real___KHASH_IMPL
#define __KHASH_IMPL(name, scope, key_t, value_t, is_map, hash, equality)                         \
    LAB_KHASH(lab_real___KHASH_IMPL(name, scope, key_t, value_t, is_map, hash, equality), name,   \
              scope, key_t, value_t, is_map, hash, equality)
#define KHASH_INIT2 lab_real_KHASH_INIT2
#define KHASH_INIT lab_real_KHASH_INIT
#elif defined lab_real_KHASH_INIT2
#define KHASH_INIT2(name, scope, key_t, value_t, is_map, hash, equality)                          \
    LAB_KHASH(lab_real_KHASH_INIT2(name, scope, key_t, value_t, is_map, hash, equality), name,    \
              scope, key_t, value_t, is_map, hash, equality)
#define KHASH_INIT lab_real_KHASH_INIT
#else
#define KHASH_INIT(name, key_t, value_t, is_map, hash, equality)                                  \
    LAB_KHASH(lab_real_KHASH_INIT(name, key_t, value_t, is_map, hash, equality), name,            \
              static __inline__, key_t, value_t, is_map, hash, equality)
#endif
