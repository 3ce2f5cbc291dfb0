/* Follows the user's file, in C or C++, and offers its table to table_adapter.inc. */
#pragma GCC reset_options
#include <lab_table.h>

#ifdef __cplusplus
#define LAB_OFFERED extern "C" __attribute__((flatten))
#define LAB_ASSERT static_assert
#define LAB_CONSTRUCT(table) new (table) struct lab_table()
#define LAB_DESTRUCT(table) (table)->~lab_table()
#define LAB_MAY_THROW(statements) try { statements } catch (const std::bad_alloc &) { return {}; }
#else
#define LAB_OFFERED __attribute__((flatten))
#define LAB_ASSERT _Static_assert
#define LAB_CONSTRUCT(table)
#define LAB_DESTRUCT(table)
#define LAB_MAY_THROW(statements) statements
#endif
#define LAB_INLINED LAB_OFFERED __attribute__((always_inline))
#define LAB_TABLE ((struct lab_table *)lab_map)

LAB_ASSERT(sizeof(struct lab_table) <= LAB_TABLE_MAX_BYTES && __alignof__(struct lab_table) <= 8,
           "struct lab_table is too large or too strictly aligned; let it hold a pointer");

LAB_OFFERED LAB_GROWTH bool lab_user_init(void *lab_map)
{
    LAB_MAY_THROW(LAB_CONSTRUCT(lab_map); return lab_table_init(LAB_TABLE);)
}

LAB_INLINED void lab_user_destroy(void *lab_map)
{
    lab_table_destroy(LAB_TABLE);
    LAB_DESTRUCT(LAB_TABLE);
}

LAB_INLINED bool lab_user_reserve(void *lab_map, uint64_t lab_entries)
{
    LAB_MAY_THROW(return lab_table_reserve(LAB_TABLE, lab_entries);)
}

LAB_INLINED uint64_t lab_user_size(void *lab_map)
{
    return lab_table_size(LAB_TABLE);
}

LAB_INLINED uint64_t *lab_user_find(void *lab_map, uint64_t lab_key)
{
    return lab_table_find(LAB_TABLE, lab_key);
}

LAB_INLINED uint64_t *lab_user_upsert(void *lab_map, uint64_t lab_key)
{
    LAB_MAY_THROW(return lab_table_upsert(LAB_TABLE, lab_key);)
}

LAB_INLINED bool lab_user_erase(void *lab_map, uint64_t lab_key)
{
    return lab_table_erase(LAB_TABLE, lab_key);
}

LAB_INLINED uint64_t *lab_user_next(void *lab_map, uint64_t *lab_cursor, uint64_t *lab_key)
{
    return lab_table_next(LAB_TABLE, lab_cursor, lab_key);
}
