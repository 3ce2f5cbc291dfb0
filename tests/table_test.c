/* Every table, under every value of every axis, against a model map. */
#include "jit/hashes/hash.h"
#include "jit/memory_account.h"
#include "jit/support/random.h"
#include "jit/tables/table.h"
#include "life/cells.h"
#include "tests/support/maps.h"

enum { KEYS = 900, STEPS = 6000 };

/* The model: an array with a place for each key that the test may use. */
struct model {
    uint64_t keys[KEYS], values[KEYS];
    bool present[KEYS];
    uint64_t size;
};

static void choose_keys(struct model *model, GRand *random)
{
    const uint64_t edges[] = {
        0, 1, 2, UINT64_MAX, UINT64_MAX - 1, (uint64_t)INT64_MIN, DEFAULT_MODULUS};
    for (size_t i = 0; i < KEYS; i++)
        model->keys[i] =
            i % 2 ? random_word(random) : cell_at((int32_t)i / 40, (int32_t)i % 40 - 9);
    memcpy(model->keys, edges, sizeof edges);
}

static void check_listing(const struct test_map *map, void *table, const struct model *model)
{
    g_autoptr(GArray) listed = g_array_set_size(cells_new(), KEYS + 64), expected = cells_new();
    g_array_set_size(listed, (guint)map->list(table, (uint64_t *)listed->data));
    for (size_t i = 0; i < KEYS; i++)
        if (model->present[i])
            cells_add(expected, model->keys[i]);
    ck_assert_uint_eq(listed->len, expected->len);
    ck_assert_uint_eq(cells_digest(listed), cells_digest(expected));
}

/* Plain comparisons, because a passing Check assertion costs a system call. */
static bool step_agrees(const struct test_map *map, void *table, struct model *model,
                        uint64_t value_size, uint32_t insert_percent, GRand *random)
{
    const uint32_t i = random_below(random, random_below(random, 10) ? KEYS : 8);
    const bool was_present = model->present[i];
    uint64_t value = 0;
    if (map->find(table, model->keys[i], &value) != was_present || value != model->values[i])
        return false;
    model->present[i] = random_below(random, 100) < insert_percent;
    model->size += (uint64_t)model->present[i] - was_present;
    if (!model->present[i]) {
        model->values[i] = 0;
        return map->erase(table, model->keys[i]) == was_present;
    }
    const uint64_t before = value_size == MAP_SET ? 1 : model->values[i];
    value = value_size == MAP_SET ? 1 : random_word(random) >> (64 - 8 * value_size);
    model->values[i] = value;
    return map->exchange(table, model->keys[i], &value) && value == before;
}

START_TEST(agrees_with_the_model)
{
    static const uint64_t kinds[] = {MAP_WORDS, MAP_BYTES, MAP_SET,  MAP_BYTES,
                                     MAP_WORDS, MAP_SET,   MAP_WORDS};
    const int number = _i % covering_variants();
    const uint64_t value_size = kinds[number % G_N_ELEMENTS(kinds)];
    struct variant variant = covering_variant(number);
    variant.table = tables[_i / covering_variants()];
    const struct test_map map = test_map_new(&variant, value_size, BUILD_TIMED);

    g_autoptr(GRand) random = seeded_random((uint64_t)_i, "model");
    struct model model = {0};
    choose_keys(&model, random);
    void *table = map.create();
    static const uint32_t insert_percents[] = {90, 50, 5, 99, 0};
    for (size_t phase = 0; phase < G_N_ELEMENTS(insert_percents); phase++) {
        for (size_t step = 0; step < STEPS; step++)
            if (!step_agrees(&map, table, &model, value_size, insert_percents[phase], random) ||
                map.size(table) != model.size)
                ck_abort_msg("%s with %s: phase %zu, step %zu", variant.table->name,
                             variant.hash->name, phase, step);
        check_listing(&map, table, &model);
    }
    map.destroy(table);
    ck_assert_uint_eq(map.library.account[ACCOUNT_HELD], 0);
}

START_TEST(a_failed_allocation_leaves_the_table_whole)
{
    struct variant variant = test_variant();
    variant.table = tables[_i];
    const struct test_map map = test_map_new(&variant, MAP_WORDS, BUILD_TIMED);
    map.library.account[ACCOUNT_LIMIT] = 20000;
    void *table = map.create();
    uint64_t stored = 0;
    while (map.exchange(table, stored, &(uint64_t){stored + 7}))
        stored++;

    ck_assert_uint_gt(stored, 100);
    ck_assert_uint_eq(map.size(table), stored);
    for (uint64_t key = 0, value; key <= stored; key++)
        ck_assert(map.find(table, key, &value) ? value == key + 7 : key == stored);
    g_autoptr(GError) error = NULL;
    library_out_of_memory(&map.library, &error);
    assert_contains(error->message, "--max-memory");
    map.destroy(table);
}

void add_tests(TCase *tests)
{
    add_sampled_loop_test(tests, agrees_with_the_model, count_of(tables) * covering_variants(), 7);
    tcase_add_loop_test(tests, a_failed_allocation_leaves_the_table_whole, 0, count_of(tables));
}
