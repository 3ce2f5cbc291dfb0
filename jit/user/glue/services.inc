/* What lab_table.h promises a table. Follows the variant's hash and equality, printed as C. */
#include <lab_table.h>
#include <malloc.h>

__attribute__((always_inline)) uint64_t lab_hash(uint64_t key)
{
    return lab_variant_hash(key);
}

__attribute__((always_inline)) bool lab_equal(uint64_t stored, uint64_t key)
{
    return lab_variant_equal(stored, key);
}

extern uint64_t lab_memory_account[];

/* With malloc's own word for each block, which a table of many small blocks pays for. */
static uint64_t footprint(void *block)
{
    return block ? malloc_usable_size(block) + sizeof(size_t) : 0;
}

static bool may_hold(uint64_t bytes, uint64_t instead_of)
{
    lab_memory_account[ACCOUNT_REFUSED] = lab_memory_account[ACCOUNT_HELD] - instead_of + bytes;
    return !lab_memory_account[ACCOUNT_LIMIT] || lab_memory_account[ACCOUNT_REFUSED] <= lab_memory_account[ACCOUNT_LIMIT];
}

static void *enter(void *block, uint64_t instead_of)
{
    if (!block)
        return NULL;
    lab_memory_account[ACCOUNT_REFUSED] = 0;
    lab_memory_account[ACCOUNT_HELD] += footprint(block) - instead_of;
    if (lab_memory_account[ACCOUNT_HELD] > lab_memory_account[ACCOUNT_PEAK])
        lab_memory_account[ACCOUNT_PEAK] = lab_memory_account[ACCOUNT_HELD];
    return block;
}

__attribute__((noinline)) void *lab_malloc(size_t bytes)
{
    return may_hold(bytes, 0) ? enter(malloc(bytes), 0) : NULL;
}

__attribute__((noinline)) void *lab_calloc(size_t count, size_t size)
{
    return may_hold(count * size, 0) ? enter(calloc(count, size), 0) : NULL;
}

__attribute__((noinline)) void *lab_realloc(void *block, size_t bytes)
{
    const uint64_t before = footprint(block);
    return may_hold(bytes, before) ? enter(realloc(block, bytes ? bytes : 1), before) : NULL;
}

__attribute__((noinline)) void lab_free(void *block)
{
    lab_memory_account[ACCOUNT_HELD] -= footprint(block);
    free(block);
}
