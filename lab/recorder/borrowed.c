/*
 * What each borrowed key was when it was inserted. A table does not read a key to step over its
 * entry or to remove it through an iterator, so by then the program may have freed it.
 *
 * Nothing is forgotten: another table may hold the same key, and the next key at the same address
 * takes over the room.
 */
#include "lab/recorder/addresses.h"
#include "lab/recorder/inside.h"

enum { LEAST_ROOM = 8, BLOCK_BYTES = 1 << 21 /* holds the longest key */ };

struct borrowed {
    const void *name;
    char *bytes;
    uint32_t length, room;
};

static struct addresses keys;

static char *take_room(size_t size)
{
    static char *block;
    static size_t left;
    if (left < size) {
        block = private_memory(BLOCK_BYTES);
        left = block ? BLOCK_BYTES : 0;
    }
    if (left < size)
        return NULL;
    left -= size;
    return block + left;
}

static bool store(const void *name, const void *key, uint32_t length)
{
    struct borrowed *entry = addresses_find(&keys, name, sizeof *entry);
    entry = entry ? entry : addresses_add(&keys, name, sizeof *entry);
    if (!entry)
        return false;
    if (!entry->bytes || entry->room < length) {
        for (entry->room = LEAST_ROOM; entry->room < length;)
            entry->room *= 2;
        entry->bytes = take_room(entry->room);
    }
    if (!entry->bytes)
        return false;
    entry->length = length;
    memcpy(entry->bytes, key, length);
    return true;
}

bool borrowed_remember(uint64_t name, const void *key, size_t length)
{
    if (!inherited_lock())
        return true;
    const bool is_stored = store((const void *)name, key, (uint32_t)length);
    inherited_unlock();
    return is_stored;
}

int borrowed_recall(uint64_t name, const void **key, size_t *length)
{
    if (!inherited_lock())
        return false;
    const struct borrowed *entry = addresses_find(&keys, (const void *)name, sizeof *entry);
    const bool is_known = entry && entry->bytes;
    if (is_known) {
        *key = entry->bytes;
        *length = entry->length;
    }
    inherited_unlock();
    return is_known;
}
