/* Faults that other tables have shipped, looked for in every table by counting probes. */
#include "jit/counters.h"
#include "jit/hashes/hash.h"
#include "jit/memory_account.h"
#include "jit/tables/table.h"
#include "tests/support/maps.h"

static struct test_map counting_map(int table, const char *hash, enum index index)
{
    struct variant variant = test_variant();
    variant.table = tables[table];
    variant.hash = hash_named(hash);
    variant.index = index;
    return test_map_new(&variant, MAP_WORDS, BUILD_COUNTING);
}

static void put(const struct test_map *map, void *table, uint64_t key)
{
    if (!map->exchange(table, key, &(uint64_t){~key}))
        ck_abort_msg("out of memory");
}

static bool holds(const struct test_map *map, void *table, uint64_t key)
{
    uint64_t value;
    return map->find(table, key, &value) && value == ~key;
}

static uint64_t counted(const struct test_map *map, enum counter counter)
{
    return map->library.counters[counter];
}

static uint64_t all_probes(const struct test_map *map)
{
    return counted(map, COUNTER_PROBES) + counted(map, COUNTER_REBUILD_PROBES);
}

static void check_markers_are_keys(const struct test_map *map)
{
    static const uint64_t markers[] = {0, 1, 0x80, UINT64_MAX, UINT64_MAX - 1};
    void *table = map->create();
    for (size_t i = 0; i < G_N_ELEMENTS(markers); i++) {
        ck_assert(!map->erase(table, markers[i]));
        put(map, table, markers[i]);
    }
    for (uint64_t key = 1000; key < 1200; key++)
        put(map, table, key);
    for (size_t i = 0; i < G_N_ELEMENTS(markers); i++) {
        ck_assert(holds(map, table, markers[i]) && map->erase(table, markers[i]));
        ck_assert(!holds(map, table, markers[i]));
    }
    ck_assert_uint_eq(map->size(table), 200);
    map->destroy(table);
}

static void check_no_key_is_stored_twice(const struct test_map *map)
{
    void *table = map->create();
    for (uint64_t key = 10; key < 30; key++)
        put(map, table, key);
    ck_assert(map->erase(table, 10));
    put(map, table, 29); /* passes the freed slot on its way to the stored 29 */
    ck_assert_uint_eq(map->size(table), 19);
    ck_assert(map->erase(table, 29));
    ck_assert(!holds(map, table, 29));
    map->destroy(table);
}

/* One cluster, far longer than a byte can count, made and unmade in different orders. */
static void check_nothing_wraps_or_balloons(const struct test_map *map)
{
    enum { KEYS = 1500, COPRIME_STEP = 7 };
    void *table = map->create();
    for (uint64_t key = 0; key < KEYS; key++)
        put(map, table, key);
    ck_assert_uint_le(map->library.account[ACCOUNT_HELD], 70000); /* 4096 slots */
    uint64_t wrong = 0;
    for (uint64_t i = 0; i < KEYS; i++) {
        wrong += !map->erase(table, i * COPRIME_STEP % KEYS) +
                 holds(map, table, i * COPRIME_STEP % KEYS);
        wrong += i + 1 < KEYS && !holds(map, table, (KEYS - 1) * COPRIME_STEP % KEYS);
    }
    ck_assert_uint_eq(wrong, 0);
    ck_assert_uint_eq(map->size(table), 0);
    map->destroy(table);
}

START_TEST(survives_a_hash_that_sends_every_key_to_one_slot)
{
    const struct test_map map = counting_map(_i, "null", INDEX_FIB);
    check_markers_are_keys(&map);
    check_no_key_is_stored_twice(&map);
    check_nothing_wraps_or_balloons(&map);
}

static void check_churn_stays_cheap(const struct test_map *map, uint64_t size)
{
    enum { TURNS = 100000 };
    void *table = map->create();
    for (uint64_t key = 0; key < size; key++)
        put(map, table, key);
    const uint64_t probes = all_probes(map), bytes = map->library.account[ACCOUNT_HELD];
    for (uint64_t key = 0; key < TURNS; key++) {
        put(map, table, key + size);
        map->erase(table, key);
    }
    ck_assert_uint_eq(map->size(table), size);
    ck_assert_uint_le(all_probes(map) - probes, 2 * TURNS * 12);
    ck_assert_uint_le(map->library.account[ACCOUNT_HELD], 2 * bytes);
    map->destroy(table);
}

/* Probes for each key, when a new table is filled in a full one's order. */
static double cost_of_copying(const struct test_map *map, uint64_t size)
{
    void *source = map->create(), *copy = map->create();
    for (uint64_t key = 0; key < size; key++)
        put(map, source, key);
    g_autofree uint64_t *order = g_new(uint64_t, size);
    ck_assert_uint_eq(map->list(source, order), size);
    const uint64_t before = all_probes(map);
    for (uint64_t i = 0; i < size; i++)
        put(map, copy, order[i]);
    map->destroy(source);
    map->destroy(copy);
    return (double)(all_probes(map) - before) / (double)size;
}

START_TEST(stays_linear_under_churn_and_when_filled_in_iteration_order)
{
    const struct test_map map = counting_map(_i / 2, "murmur3", _i % 2 ? INDEX_LOW : INDEX_FIB);
    const uint64_t full = (uint64_t)(1024 * tables[_i / 2]->default_load);
    check_churn_stays_cheap(&map, full - 1);
    check_churn_stays_cheap(&map, full * 3 / 4);
    const double small = cost_of_copying(&map, 16 * full),
                 large = cost_of_copying(&map, 256 * full);
    ck_assert_double_le(large, 1.5 * small);
    ck_assert_double_le(large, 40);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, survives_a_hash_that_sends_every_key_to_one_slot, 0,
                        count_of(tables));
    add_sampled_loop_test(tests, stays_linear_under_churn_and_when_filled_in_iteration_order,
                          2 * count_of(tables), 3);
}
