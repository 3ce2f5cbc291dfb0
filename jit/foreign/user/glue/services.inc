/* What lab_table.h promises a table. Follows the variant's hash and equality, printed as C. */
#include <lab_table.h>

__attribute__((always_inline)) uint64_t lab_hash(uint64_t key)
{
    return lab_variant_hash(key);
}

__attribute__((always_inline)) bool lab_equal(uint64_t stored, uint64_t key)
{
    return lab_variant_equal(stored, key);
}

__attribute__((noinline)) void *lab_malloc(size_t bytes)
{
    return account_realloc(NULL, bytes);
}

__attribute__((noinline)) void *lab_calloc(size_t count, size_t size)
{
    return account_calloc(count, size);
}

__attribute__((noinline)) void *lab_realloc(void *block, size_t bytes)
{
    return account_realloc(block, bytes);
}

__attribute__((noinline)) void lab_free(void *block)
{
    account_release(block);
}
