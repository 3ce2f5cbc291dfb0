/* Every table, through the JIT, against the model. */
#include "jit/memory_account.h"
#include "jit/tables/table.h"
#include "tests/support/model.h"

static void emit(struct generator *generator, const void *context G_GNUC_UNUSED)
{
    model_emit(map_define(generator, "map", generator->variant->value_size));
}

static struct model_map build_map(const struct variant *variant, struct library *library)
{
    *library = test_library(variant, (struct program){emit, NULL}, BUILD_TIMED);
    return model_bind(library, "map", variant);
}

static void check(const struct variant *variant, int seed)
{
    struct library library;
    const struct model_map map = build_map(variant, &library);
    ck_assert(map.scan_keys || map.stores_texts);
    assert_agrees_with_model(&map, variant, seed);
}

START_TEST(every_type_of_key_and_value_agrees_with_the_model)
{
    const struct variant variant = typed_variant(_i);
    check(&variant, _i);
}

/* Words with small values are what the tables have their quickest paths for. */
static struct variant axis_variant(int index)
{
    static const uint64_t sizes[] = {MAP_WORDS, MAP_BYTES, MAP_SET,  MAP_BYTES,
                                     MAP_WORDS, MAP_SET,   MAP_WORDS};
    const int number = index % covering_variants();
    struct variant variant = covering_variant(number);
    use_table(&variant, tables[index / covering_variants()]);
    variant.value_size = sizes[number % G_N_ELEMENTS(sizes)];
    if (number % 5 == 4)
        variant.key_type = key_type_named(number % 2 ? "u16" : "u8+u32", NULL);
    return variant;
}

START_TEST(every_axis_agrees_with_the_model)
{
    const struct variant variant = axis_variant(_i);
    check(&variant, _i);
}

START_TEST(every_table_agrees_with_the_model_at_prime_capacities)
{
    struct variant variant = test_variant();
    variant.capacity = CAPACITY_PRIME;
    variant.rem = (enum rem)(_i % 3);
    variant.load = 0.98;
    variant.growth = (enum growth)(_i % 2 == 0);
    use_table(&variant, tables[_i]);
    check(&variant, _i);
}

START_TEST(chained_values_never_move)
{
    enum { KEYS = 3000 };
    struct variant variant = test_variant();
    variant.table = &chained_table;
    struct library library;
    const struct model_map map = build_map(&variant, &library);
    void *table = map.create(), *values[KEYS];
    for (uint64_t key = 0; key < KEYS; key++) {
        values[key] = map.upsert(table, &key);
        if (key % 3 == 2)
            map.erase(table, &(uint64_t){key - 1});
    }
    uint64_t wrong = 0;
    for (uint64_t key = 0; key < KEYS; key++)
        wrong += map.find(table, &key) != (key % 3 == 1 ? NULL : values[key]);
    ck_assert_uint_eq(wrong, 0);
    map.destroy(table);
}

START_TEST(a_refused_allocation_names_the_limit)
{
    const struct variant variant = test_variant();
    struct library library;
    const struct model_map map = build_map(&variant, &library);
    map.account[ACCOUNT_LIMIT] = 20000;
    void *table = map.create();
    uint64_t stored = 0;
    while (map.upsert(table, &stored))
        stored++;
    ck_assert_uint_gt(stored, 100);
    g_autoptr(GError) error = NULL;
    library_out_of_memory(&library, &error);
    assert_contains(error->message, "--max-memory");
    map.destroy(table);
}

START_TEST(tuned_tables_agree_with_the_model_under_both_instruction_sets)
{
    const struct variant variant = tuned_variant(_i);
    check(&variant, _i);
}

void add_tests(TCase *tests)
{
    add_sampled_loop_test(tests, every_type_of_key_and_value_agrees_with_the_model,
                          typed_variants(), 3);
    add_pairwise_loop_test(tests, every_axis_agrees_with_the_model,
                           count_of(tables) * covering_variants(), axis_variant,
                           g_getenv("LAB_TEST_THOROUGH"));
    add_sampled_loop_test(tests, tuned_tables_agree_with_the_model_under_both_instruction_sets,
                          TUNED_VARIANTS, 5);
    add_sampled_loop_test(tests, every_table_agrees_with_the_model_at_prime_capacities,
                          count_of(tables), 3);
    tcase_add_test(tests, chained_values_never_move);
    tcase_add_test(tests, a_refused_allocation_names_the_limit);
}
