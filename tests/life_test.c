/* Every engine against the reference, and both against known populations. */
#include "jit/counters.h"
#include "jit/memory_account.h"
#include "jit/support/random.h"
#include "jit/tables/table.h"
#include "life/engines/engine.h"
#include "life/patterns/pattern.h"
#include "life/reference.h"
#include "life/world.h"
#include "tests/support/builds.h"
#include "tests/support/life.h"

static const char *const RULES[] = {
    "B3/S23",      "B36/S23",      "B3/S023", "B2/S",
    "B1357/S1357", "B3678/S34678", "B/S0",    "B12345678/S012345678",
    "B358/S148"};

static void emit(struct generator *generator, const void *rule)
{
    world_emit(generator, settings_of(generator->variant).engine, *(const struct rule *)rule);
}

static struct library compiled(const struct variant *variant, struct rule rule,
                               enum build_kind kind)
{
    return test_library(variant, (struct program){emit, &rule}, kind);
}

/* Around the origin, so that it spans negative coordinates and the borders of any tiles. */
static GArray *soup_new(uint64_t seed, int32_t side)
{
    g_autoptr(GRand) random = seeded_random(seed, "soup");
    GArray *cells = cells_new();
    for (int32_t i = 0; i < side * side; i++)
        if (random_below(random, 3) == 0)
            cells_add(cells, cell_at(i / side - side / 2, i % side - side / 3));
    cells_add(cells, cell_at(-1000, 15)); /* alone, for S0 */
    cells_normalise(cells);
    return cells;
}

static void check_against_reference(const struct variant *variant, int number, int32_t side)
{
    struct rule rule;
    ck_assert(rule_parse(RULES[number % G_N_ELEMENTS(RULES)], &rule, NULL));
    const struct library library = compiled(variant, rule, BUILD_TIMED);
    g_autoptr(GArray) expected = soup_new((uint64_t)number, side);
    struct world *world = world_new(&library, expected, NULL);
    for (uint64_t generations = 0; generations <= (uint64_t)side / 4; generations++) {
        g_autoptr(GArray) before = expected;
        expected = reference_run(before, rule, generations, NULL);
        ck_assert(world_advance(world, generations, NULL));
        g_autoptr(GArray) cells = world_cells(world);
        ck_assert_msg(cells->len == expected->len && cells_digest(cells) == cells_digest(expected),
                      "%s on %s differs after a run of %d", settings_of(variant).engine->name,
                      variant->table->name, (int)generations);
    }
    world_free(world);
    ck_assert_uint_eq(library.account[ACCOUNT_HELD], 0);
}

static struct variant axis_variant(int number)
{
    struct variant variant = covering_variant(number);
    variant.settings = SETTINGS(.engine = engines[number % count_of(engines)]);
    use_table(&variant, tables[number % count_of(tables)]);
    return variant;
}

START_TEST(every_axis_value_agrees_with_the_reference)
{
    const struct variant variant = axis_variant(_i);
    check_against_reference(&variant, _i, 16); /* small, because some of these hashes are dire */
}

START_TEST(every_table_engine_and_spec_agrees_with_the_reference)
{
    struct variant variant = test_variant();
    variant_specialise(&variant, _i % 2);
    variant.table = tables[_i / 2 % count_of(tables)];
    variant.settings = SETTINGS(.engine = engines[_i / 2 / count_of(tables)]);
    check_against_reference(&variant, _i, 40);
}

START_TEST(cells_that_are_structs_agree_with_the_reference)
{
    struct variant variant = test_variant();
    variant.key_type = key_type_named(_i % 2 ? "u32+u32" : "u64+u64", NULL);
    variant_specialise(&variant, _i % 3);
    variant.table = tables[_i / 2];
    variant.settings = SETTINGS(.engine = engine_named(_i % 4 < 2 ? "counts" : "upsert"));
    check_against_reference(&variant, _i, 24);
}

START_TEST(prime_capacities_agree_with_the_reference)
{
    struct variant variant = test_variant();
    variant.table = tables[_i];
    variant.settings = SETTINGS(.engine = engines[(_i + 2) % count_of(engines)]);
    variant.capacity = CAPACITY_PRIME;
    variant.rem = (enum rem)((_i + 1) % 3);
    check_against_reference(&variant, _i, 24);
}

static void check_row(const GArray *cells, char **row)
{
    const struct box box = cells_box(cells);
    ck_assert_uint_eq(cells->len, g_ascii_strtoull(row[2], NULL, 10));
    ck_assert_int_eq(box.width, g_ascii_strtoll(row[3], NULL, 10));
    ck_assert_int_eq(box.height, g_ascii_strtoll(row[4], NULL, 10));
}

/* The figures come from Golly 3.3. */
START_TEST(classic_patterns_have_their_known_populations_and_boxes)
{
    g_autofree char *table = NULL;
    ck_assert(g_file_get_contents(LAB_SOURCE_DIR "/tests/data/classic.tsv", &table, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(g_strchomp(table), "\n", -1);
    const struct variant variant = test_variant();
    const struct library library = compiled(&variant, CONWAY_RULE, BUILD_TIMED);
    g_autoptr(Pattern) pattern = pattern_builtin(builtin_patterns[_i].name);
    g_autoptr(World) world = world_new(&library, pattern->cells, NULL);

    uint64_t now = 0;
    for (char **line = lines + 1; *line; line++) {
        g_auto(GStrv) row = g_strsplit(*line, "\t", -1);
        if (!g_str_equal(row[0], pattern->name))
            continue;
        const uint64_t generation = g_ascii_strtoull(row[1], NULL, 10);
        ck_assert(world_advance(world, generation - now, NULL));
        now = generation;
        g_autoptr(GArray) cells = world_cells(world);
        check_row(cells, row);
        g_autoptr(GArray) reference =
            generation <= 1103 ? reference_run(pattern->cells, CONWAY_RULE, generation, NULL)
                               : NULL;
        if (reference)
            check_row(reference, row);
    }
    ck_assert_uint_eq(now, 10000);
}

START_TEST(counts_hashes_as_often_as_the_published_engine)
{
    const struct variant variant = test_variant();
    const struct library library = compiled(&variant, CONWAY_RULE, BUILD_COUNTING);
    g_autoptr(Pattern) acorn = pattern_builtin("acorn");
    g_autoptr(World) world = world_new(&library, acorn->cells, NULL);
    ck_assert_uint_eq(library.counters[COUNTER_HASH_CALLS], 119);
    ck_assert(world_advance(world, 10000, NULL));
    ck_assert_uint_eq(library.counters[COUNTER_HASH_CALLS] - 119, 77269518);
}

START_TEST(the_edge_of_the_plane_is_an_error)
{
    struct variant variant = test_variant();
    variant.settings = SETTINGS(.engine = engines[_i]);
    const struct library library = compiled(&variant, CONWAY_RULE, BUILD_TIMED);
    const int32_t x = INT32_MAX - 30, y = INT32_MAX - 30;
    const uint64_t glider[] = {cell_at(x, y + 2), cell_at(x + 1, y), cell_at(x + 1, y + 2),
                               cell_at(x + 2, y + 1), cell_at(x + 2, y + 2)};
    g_autoptr(GArray) cells = g_array_append_vals(cells_new(), glider, G_N_ELEMENTS(glider));
    g_autoptr(World) world = world_new(&library, cells, NULL);
    g_autoptr(GError) error = NULL;
    ck_assert(world_advance(world, 100, NULL));
    ck_assert(!world_advance(world, 100, &error));
    assert_contains(error->message, "edge of the plane");
    ck_assert_ptr_null(reference_run(cells, CONWAY_RULE, 200, NULL));
}

START_TEST(running_out_of_memory_is_an_error_that_leaks_nothing)
{
    struct variant variant = test_variant();
    variant.settings = SETTINGS(.engine = engines[_i]);
    struct rule spreading;
    ck_assert(rule_parse("B1/S012345678", &spreading, NULL));
    const struct library library = compiled(&variant, spreading, BUILD_TIMED);
    g_autoptr(GArray) cells = soup_new(1, 8);
    for (uint64_t limit = 100; limit < 200000; limit += limit / 3) {
        g_autoptr(GError) error = NULL;
        library.account[ACCOUNT_LIMIT] = limit;
        struct world *world = world_new(&library, cells, &error);
        ck_assert(!world || !world_advance(world, 1000, &error));
        assert_contains(error->message, "out of memory");
        g_clear_pointer(&world, world_free);
        ck_assert_uint_eq(library.account[ACCOUNT_HELD], 0);
    }
}

void add_tests(TCase *tests)
{
    add_sampled_loop_test(tests, cells_that_are_structs_agree_with_the_reference,
                          2 * count_of(tables), 3);
    add_sampled_loop_test(tests, prime_capacities_agree_with_the_reference, count_of(tables), 3);
    enum { CLASSIC_PATTERNS = 5 };
    add_pairwise_loop_test(tests, every_axis_value_agrees_with_the_reference, covering_variants(),
                           axis_variant, test_runs_everything());
    add_sampled_loop_test(tests, every_table_engine_and_spec_agrees_with_the_reference,
                          2 * count_of(tables) * count_of(engines), 7);
    if (test_runs_everything()) {
        tcase_add_loop_test(tests, classic_patterns_have_their_known_populations_and_boxes, 0,
                            CLASSIC_PATTERNS);
        tcase_add_test(tests, counts_hashes_as_often_as_the_published_engine);
    }
    tcase_add_loop_test(tests, the_edge_of_the_plane_is_an_error, 0, count_of(engines));
    tcase_add_loop_test(tests, running_out_of_memory_is_an_error_that_leaks_nothing, 0,
                        count_of(engines));
}
