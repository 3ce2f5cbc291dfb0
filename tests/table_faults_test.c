/* Faults that other tables have shipped, looked for in every table. */

#include "jit/hashes/hash.h"
#include "jit/memory_account.h"
#include "jit/support/random.h"
#include "jit/tables/slots/slots.h"
#include "tests/support/maps.h"

/* Takes turns between the two ways to store. */
static void put(const struct test_map *map, void *table, uint64_t key)
{
    if (!(map->put && key % 2 ? map->put(table, key, ~key)
                              : map->exchange(table, key, &(uint64_t){~key})))
        ck_abort_msg("out of memory");
}

static bool holds(const struct test_map *map, void *table, uint64_t key)
{
    uint64_t value;
    return map->find(table, key, &value) && value == ~key;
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

/* Small tables, so that clusters cross the ends of blocks and wrap round the table's end. */
static void check_sweeps(const struct test_map *map, uint32_t rounds)
{
    enum { MOST_KEYS = 500, KEY_RANGE = 4096 };
    g_autoptr(GRand) random = seeded_random(1, "sweeps");
    uint64_t listed[2 * MOST_KEYS], wrong = 0;
    for (uint32_t round = 0; round < rounds; round++) {
        void *table = map->create();
        bool present[KEY_RANGE] = {false}, seen[KEY_RANGE] = {false};
        for (uint32_t i = random_below(random, MOST_KEYS >> round % 7); i > 0; i--) {
            const uint64_t key = random_below(random, i % 9 ? KEY_RANGE : 3);
            put(map, table, key);
            present[key] = true;
        }
        const uint64_t size = map->size(table), doomed = round % 5 ? round % 4 : UINT64_MAX;
        wrong += map->sweep(table, listed, doomed) != size;
        for (uint64_t i = 0; i < size; i++)
            seen[listed[i] % KEY_RANGE] = true;
        for (uint64_t key = 0; key < KEY_RANGE; key++)
            wrong += seen[key] != present[key] ||
                     (present[key] && holds(map, table, key) != !(key & doomed));
        map->destroy(table);
    }
    ck_assert_uint_eq(wrong, 0);
}

/* Each table comes twice, and so meets both kinds of growth and both instruction sets. */
START_TEST(survives_a_hash_that_sends_every_key_to_one_slot)
{
    struct variant variant = test_variant();
    variant.hash = hash_named("null");
    variant.growth = (enum growth)(_i % 2);
    variant.isa = _i % 2 ? variant.isa : ISA_BASELINE;
    use_table(&variant, tables[_i / 2]);
    const struct test_map map = test_map_new(&variant, MAP_WORDS, BUILD_COUNTING);
    check_markers_are_keys(&map);
    check_no_key_is_stored_twice(&map);
    check_nothing_wraps_or_balloons(&map);
    check_sweeps(&map, 30);
}

START_TEST(erasing_at_the_iterator_skips_and_repeats_nothing)
{
    struct variant variant = test_variant();
    variant.table = tables[_i];
    variant.hash = hash_named("murmur3");
    variant.load = 0.98;
    variant.key_type = key_type_named(_i % 2 ? "u16+u64" : "bytes21", NULL);
    const struct test_map map = test_map_new(&variant, 12, BUILD_TIMED);
    check_sweeps(&map, 1000);
}

/* Past 2 MB, where huge pages start, with the last growth refused at first. */
START_TEST(growth_in_place_keeps_every_entry_and_needs_no_second_table)
{
    enum { KEYS = 300000 };
    struct variant variant = test_variant();
    variant.table = tables[_i / 2];
    variant.hash = hash_named("murmur3");
    variant.growth = GROWTH_IN_PLACE;
    variant.pages = _i % 2 ? PAGES_HUGE : PAGES_NORMAL;
    variant.index = _i % 2 ? INDEX_HIGH : INDEX_LOW;
    const struct test_map map = test_map_new(&variant, _i % 2 ? 8 : 9, BUILD_TIMED);
    uint64_t *account = map.library.account, stored = 0, wrong = 0;
    void *table = map.create();
    account[ACCOUNT_LIMIT] = 5000000;
    while (map.exchange(table, stored, &(uint64_t){~stored}))
        stored++;
    ck_assert_uint_eq(map.size(table), stored);
    account[ACCOUNT_LIMIT] = 0;
    while (stored < KEYS)
        put(&map, table, stored++);
    for (uint64_t key = 0; key < 2 * KEYS; key++)
        wrong += holds(&map, table, key) != (key < KEYS);
    ck_assert_uint_eq(wrong, 0);
    ck_assert_uint_le(account[ACCOUNT_PEAK], account[ACCOUNT_HELD] * 103 / 100);
    map.destroy(table);
    ck_assert_uint_eq(account[ACCOUNT_HELD], 0);
}

static struct test_map narrow_map(const struct table *table)
{
    struct variant variant = test_variant();
    variant.table = table;
    variant.key_type = key_type_named("u32", NULL);
    return test_map_new(&variant, 4, BUILD_TIMED);
}

/* glibc adds a word to each block, and rounds up to 16 bytes. */
static uint64_t with_overhead(uint64_t bytes)
{
    return (bytes + 8 + 15) / 16 * 16;
}

START_TEST(maps_take_little_more_than_their_entries)
{
    const struct test_map map = narrow_map(tables[_i]);
    const uint64_t *held = &map.library.account[ACCOUNT_HELD];
    void *table = map.create();
    const uint64_t empty = *held;
    ck_assert(!holds(&map, table, 0) && !holds(&map, table, 7) && !map.erase(table, 7));
    ck_assert_uint_le(empty, 12 * sizeof(uint64_t)); /* the struct alone */
    for (uint64_t key = 0; key < 3; key++)
        put(&map, table, key);
    ck_assert_uint_le(with_overhead(empty) + with_overhead(*held - empty),
                      tables[_i] == &linear_table ? 200 : 450);

    enum { SLOTS = 1 << 16 };
    for (uint64_t key = 0; key < (uint64_t)(SLOTS * tables[_i]->default_load); key++)
        put(&map, table, key);
    /* A word each for the key and the value, and a control byte at most. */
    const uint64_t wide_slot = tables[_i]->probing->has_control ? 17 : 16;
    ck_assert_uint_le(*held, SLOTS * wide_slot * 55 / 100);
    map.destroy(table);
}

void add_tests(TCase *tests)
{
    const int open_tables = count_of(tables) - 1; /* chained comes last */
    add_sampled_loop_test(tests, growth_in_place_keeps_every_entry_and_needs_no_second_table,
                          2 * open_tables, 3);
    tcase_add_loop_test(tests, erasing_at_the_iterator_skips_and_repeats_nothing, 0,
                        count_of(tables));
    tcase_add_loop_test(tests, maps_take_little_more_than_their_entries, 0, open_tables);
    tcase_add_loop_test(tests, survives_a_hash_that_sends_every_key_to_one_slot, 0,
                        2 * count_of(tables));
}
