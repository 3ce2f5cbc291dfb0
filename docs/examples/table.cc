/*
 * A C++ container as a table for lab, with the variant's hash.
 *
 *   lab compare --spec=jit --hash=murmur3 --table=linear,docs/examples/table.cc
 */
#include <lab_table.h>
#include <unordered_map>

using map = std::unordered_map<uint64_t, uint64_t, lab_hasher, lab_equality,
                               lab_allocator<std::pair<const uint64_t, uint64_t>>>;

struct lab_table {
    map entries;
    map::iterator next;
};

static bool lab_table_init(lab_table *)
{
    return true;
}

static void lab_table_destroy(lab_table *)
{
}

static bool lab_table_reserve(lab_table *table, uint64_t entries)
{
    if (entries > table->entries.bucket_count())
        table->entries.reserve(entries);
    return true;
}

static uint64_t lab_table_size(lab_table *table)
{
    return table->entries.size();
}

static uint64_t *lab_table_find(lab_table *table, uint64_t key)
{
    const auto at = table->entries.find(key);
    return at == table->entries.end() ? nullptr : &at->second;
}

static uint64_t *lab_table_upsert(lab_table *table, uint64_t key)
{
    return &table->entries[key];
}

static bool lab_table_erase(lab_table *table, uint64_t key)
{
    return table->entries.erase(key);
}

static uint64_t *lab_table_next(lab_table *table, uint64_t *cursor, uint64_t *key)
{
    if ((*cursor)++ == 0)
        table->next = table->entries.begin();
    if (table->next == table->entries.end())
        return nullptr;
    *key = table->next->first;
    return &(table->next++)->second;
}
