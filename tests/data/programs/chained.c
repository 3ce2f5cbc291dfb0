/*
 * Two chained tables of different sizes that are used in turn, with a hash behind a pointer.
 * Usage: chained ROUNDS SIZE
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { KEYS = 200 };

struct node {
    uint64_t key, count;
    struct node *next;
};

struct table {
    uint64_t (*hash)(uint64_t key);
    uint64_t size;
    struct node **heads;
};

static uint64_t scramble(uint64_t key)
{
    return key * 0x9E3779B97F4A7C15U;
}

static __attribute__((noinline)) struct table *table_new(uint64_t size)
{
    struct table *table = malloc(sizeof *table);
    *table = (struct table){scramble, size, calloc(size, sizeof *table->heads)};
    return table;
}

static __attribute__((noinline)) uint64_t table_count(struct table *table, uint64_t key)
{
    struct node **link = &table->heads[table->hash(key) % table->size];
    while (*link && (*link)->key != key)
        link = &(*link)->next;
    if (!*link) {
        *link = calloc(1, sizeof **link);
        (*link)->key = key;
    }
    return ++(*link)->count;
}

int main(int count, char **words)
{
    if (count != 3)
        return 2;
    const uint64_t rounds = strtoull(words[1], NULL, 10), size = strtoull(words[2], NULL, 10);
    struct table *tables[] = {table_new(size), table_new(2 * size + 1)};
    uint64_t sum = 0;
    for (uint64_t i = 0; i < rounds * KEYS; i++)
        sum += table_count(tables[i % 2], i % KEYS);
    printf("%llu\n", (unsigned long long)sum);
    return 0;
}
