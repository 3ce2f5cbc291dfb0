/* Follows the user's file, and offers its table to generated code. */
#pragma GCC reset_options
#include <lab_table.h>

_Static_assert(sizeof(struct lab_table) <= LAB_TABLE_MAX_BYTES && _Alignof(struct lab_table) <= 8,
               "struct lab_table is too large or too strictly aligned; let it hold a pointer");

#define LAB_INLINED __attribute__((always_inline, flatten))

LAB_INLINED bool lab_user_init(void *lab_map)
{
    return lab_table_init(lab_map);
}

LAB_INLINED void lab_user_destroy(void *lab_map)
{
    lab_table_destroy(lab_map);
}

LAB_INLINED bool lab_user_reserve(void *lab_map, uint64_t lab_entries)
{
    return lab_table_reserve(lab_map, lab_entries);
}

LAB_INLINED uint64_t lab_user_size(void *lab_map)
{
    return lab_table_size(lab_map);
}

LAB_INLINED uint64_t *lab_user_find(void *lab_map, uint64_t lab_key)
{
    return lab_table_find(lab_map, lab_key);
}

LAB_INLINED uint64_t *lab_user_upsert(void *lab_map, uint64_t lab_key)
{
    return lab_table_upsert(lab_map, lab_key);
}

LAB_INLINED bool lab_user_erase(void *lab_map, uint64_t lab_key)
{
    return lab_table_erase(lab_map, lab_key);
}

LAB_INLINED uint64_t *lab_user_next(void *lab_map, uint64_t *lab_cursor, uint64_t *lab_key)
{
    return lab_table_next(lab_map, lab_cursor, lab_key);
}
