/*
 * A table of entries that each begin with an address, their key, by linear probing. Its memory
 * comes straight from the system. An entry moves when another is added or removed.
 */
#pragma once

#include <errno.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

/* All zeros is empty. */
struct addresses {
    char *entries;
    size_t capacity, count;
};

static inline void *private_memory(size_t bytes)
{
    const int saved = errno;
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    errno = saved;
    return memory == MAP_FAILED ? NULL : memory;
}

static inline size_t addresses_home(const struct addresses *table, const void *address)
{
    return ((uintptr_t)address * UINT64_C(0x9e3779b97f4a7c15) >> 32) & (table->capacity - 1);
}

/* The entry for the address, or the empty one where it would go. */
static inline const void **addresses_probe(const struct addresses *table, const void *address,
                                           size_t size)
{
    for (size_t slot = addresses_home(table, address);; slot = (slot + 1) & (table->capacity - 1)) {
        const void **entry = (const void **)(table->entries + slot * size);
        if (*entry == address || !*entry)
            return entry;
    }
}

static inline void *addresses_find(const struct addresses *table, const void *address, size_t size)
{
    const void **entry = table->count ? addresses_probe(table, address, size) : NULL;
    return entry && *entry ? entry : NULL;
}

/* For an address that is not there. NULL when out of memory. */
static inline void *addresses_add(struct addresses *table, const void *address, size_t size)
{
    if (2 * table->count >= table->capacity) {
        const struct addresses old = *table;
        const size_t capacity = old.capacity ? 2 * old.capacity : 64;
        const struct addresses grown = {private_memory(capacity * size), capacity, old.count};
        if (!grown.entries)
            return NULL;
        for (size_t slot = 0; slot < old.capacity; slot++) {
            const void **entry = (const void **)(old.entries + slot * size);
            if (*entry)
                memcpy(addresses_probe(&grown, *entry, size), entry, size);
        }
        *table = grown;
        if (old.entries)
            munmap(old.entries, old.capacity * size);
    }
    const void **entry = addresses_probe(table, address, size);
    *entry = address;
    table->count++;
    return entry;
}

/* Later entries of the cluster move back, so that no search ends early. */
static inline void addresses_remove(struct addresses *table, void *entry, size_t size)
{
    const size_t mask = table->capacity - 1;
    size_t hole = (size_t)((char *)entry - table->entries) / size;
    for (size_t slot = (hole + 1) & mask;; slot = (slot + 1) & mask) {
        const void **next = (const void **)(table->entries + slot * size);
        if (!*next)
            break;
        if (((slot - addresses_home(table, *next)) & mask) >= ((slot - hole) & mask)) {
            memcpy(table->entries + hole * size, next, size);
            hole = slot;
        }
    }
    memset(table->entries + hole * size, 0, size);
    table->count--;
}
