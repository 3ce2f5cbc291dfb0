/* The account, for tables that are C or C++. */
#include <malloc.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" __attribute__((visibility("default"))) uint64_t lab_memory_account[];
#else
extern __attribute__((visibility("default"))) uint64_t lab_memory_account[];
#endif

/* With malloc's own word and rounding, which a table of many small blocks pays for. */
static inline uint64_t account_size(uint64_t bytes)
{
    return bytes <= 24 ? 32 : (bytes + 8 + 15) & ~(uint64_t)15;
}

static inline uint64_t account_size_of(void *block)
{
    return block ? malloc_usable_size(block) + sizeof(size_t) : 0;
}

/* Always false. */
static inline bool account_refuse(uint64_t more)
{
    lab_memory_account[ACCOUNT_REFUSED] = lab_memory_account[ACCOUNT_HELD] + more;
    return false;
}

static inline bool account_allows(uint64_t more)
{
    const uint64_t limit = lab_memory_account[ACCOUNT_LIMIT];
    return __builtin_expect(!limit || lab_memory_account[ACCOUNT_HELD] + more <= limit, 1) ||
           account_refuse(more);
}

static inline void account_add(uint64_t more)
{
    lab_memory_account[ACCOUNT_HELD] += more;
    if (lab_memory_account[ACCOUNT_HELD] > lab_memory_account[ACCOUNT_PEAK])
        lab_memory_account[ACCOUNT_PEAK] = lab_memory_account[ACCOUNT_HELD];
}

static inline void account_take(uint64_t less)
{
    lab_memory_account[ACCOUNT_HELD] -= less;
}

/* For a table that knows the size of what it frees. */

static inline void *account_malloc(size_t bytes)
{
    void *block = account_allows(account_size(bytes)) ? malloc(bytes) : NULL;
    if (block)
        account_add(account_size(bytes));
    else
        account_refuse(account_size(bytes));
    return block;
}

static inline void account_free(void *block, size_t bytes)
{
    account_take(account_size(bytes));
    free(block);
}

/* For one that does not. */

static inline void *account_entered(void *block, size_t bytes, uint64_t instead_of)
{
    if (block)
        account_add(account_size_of(block) - instead_of);
    else
        account_refuse(bytes - instead_of);
    return block;
}

static inline void *account_realloc(void *block, size_t bytes)
{
    const uint64_t before = account_size_of(block);
    const bool is_allowed = bytes <= before || account_allows(bytes - before);
    return account_entered(is_allowed ? realloc(block, bytes ? bytes : 1) : NULL, bytes, before);
}

static inline void *account_calloc(size_t count, size_t size)
{
    return account_entered(account_allows(count * size) ? calloc(count, size) : NULL, count * size, 0);
}

static inline void account_release(void *block)
{
    account_take(account_size_of(block));
    free(block);
}
