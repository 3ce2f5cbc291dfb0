/*
 * A table to copy: linear probing, at most half full, with a flag in each slot.
 *
 *   lab compare --spec=jit --hash=murmur3 --table=linear,docs/examples/table.c
 */
#include <lab_table.h>

struct slot {
    uint64_t key, value;
    bool is_used;
};

struct lab_table {
    struct slot *slots;
    uint64_t mask, size;
};

static uint64_t home_of(const struct lab_table *table, uint64_t key)
{
    return (lab_hash(key) * 0x9E3779B97F4A7C15 >> 32) & table->mask;
}

/* The key's slot, or the free one where it would go. */
static struct slot *search(const struct lab_table *table, uint64_t key)
{
    uint64_t at = home_of(table, key);
    while (table->slots[at].is_used && !lab_equal(table->slots[at].key, key))
        at = (at + 1) & table->mask;
    return &table->slots[at];
}

LAB_GROWTH static bool lab_table_reserve(struct lab_table *table, uint64_t entries)
{
    uint64_t capacity = 16;
    while (capacity < 2 * entries)
        capacity *= 2;
    if (capacity <= table->mask + 1)
        return true;
    const struct lab_table grown = {lab_calloc(capacity, sizeof(struct slot)), capacity - 1,
                                    table->size};
    if (!grown.slots)
        return false;
    for (uint64_t at = 0; table->slots && at <= table->mask; at++)
        if (table->slots[at].is_used)
            *search(&grown, table->slots[at].key) = table->slots[at];
    lab_free(table->slots);
    *table = grown;
    return true;
}

static bool lab_table_init(struct lab_table *table)
{
    return lab_table_reserve(table, 0);
}

static void lab_table_destroy(struct lab_table *table)
{
    lab_free(table->slots);
}

static uint64_t lab_table_size(struct lab_table *table)
{
    return table->size;
}

static uint64_t *lab_table_find(struct lab_table *table, uint64_t key)
{
    struct slot *slot = search(table, key);
    return slot->is_used ? &slot->value : NULL;
}

static uint64_t *lab_table_upsert(struct lab_table *table, uint64_t key)
{
    if (2 * table->size > table->mask && !lab_table_reserve(table, table->size + 1))
        return NULL;
    struct slot *slot = search(table, key);
    if (!slot->is_used) {
        *slot = (struct slot){.key = key, .is_used = true};
        table->size++;
    }
    return &slot->value;
}

static bool lab_table_erase(struct lab_table *table, uint64_t key)
{
    struct slot *slots = table->slots;
    const uint64_t mask = table->mask;
    uint64_t hole = (uint64_t)(search(table, key) - slots);
    if (!slots[hole].is_used)
        return false;
    /* A later entry fills the hole unless its home lies after the hole. */
    for (uint64_t at = (hole + 1) & mask; slots[at].is_used; at = (at + 1) & mask) {
        if (((at - home_of(table, slots[at].key)) & mask) >= ((at - hole) & mask)) {
            slots[hole] = slots[at];
            hole = at;
        }
    }
    slots[hole].is_used = false;
    table->size--;
    return true;
}

static uint64_t *lab_table_next(struct lab_table *table, uint64_t *cursor, uint64_t *key)
{
    while (*cursor <= table->mask) {
        struct slot *slot = &table->slots[(*cursor)++];
        if (slot->is_used) {
            *key = slot->key;
            return &slot->value;
        }
    }
    return NULL;
}
