/* A generated map whose operations a test can call one at a time. */
#pragma once

#include "jit/tables/map.h"
#include "tests/support/builds.h"

/* Keys cross as their first word and values as in map_load, but a set's value is always 1. */
struct test_map {
    struct library library;
    void *(*create)(void);
    void (*destroy)(void *map);
    uint64_t (*size)(void *map);
    bool (*find)(void *map, uint64_t key, uint64_t *value);
    /* Stores the value, and gives the one before in its place. False when out of memory. */
    bool (*exchange)(void *map, uint64_t key, uint64_t *value);
    bool (*put)(void *map, uint64_t key, uint64_t value); /* only in a counting build */
    bool (*erase)(void *map, uint64_t key);
    uint64_t (*list)(void *map, uint64_t *keys); /* in the order of `next` */
    /* Lists them by the iterator, and erases those that have any of the `doomed` bits. */
    uint64_t (*sweep)(void *map, uint64_t *keys, uint64_t doomed);
};

struct test_map test_map_new(const struct variant *variant, uint64_t value_size,
                             enum build_kind kind);
