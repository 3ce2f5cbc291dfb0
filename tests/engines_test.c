/* What is particular to the tuned engines: compiled rules, memory, and their paths for large
 * worlds. */
#include "jit/memory_account.h"
#include "jit/support/random.h"
#include "jit/tables/table.h"
#include "life/engines/engine.h"
#include "life/engines/tiles/tiles.h"
#include "life/patterns/pattern.h"
#include "life/reference.h"
#include "life/world.h"
#include "tests/support/builds.h"
#include "tests/support/life.h"

enum { RULES = 150, NEIGHBOURHOODS = 512 };

static void emit_rules(struct generator *generator, const void *context)
{
    const struct rule *rules = context;
    ir_module *ir = generator->ir;
    IR_BODY (ir_function_new(ir, IR_EXPORTED, IR_VOID, RUN_SYMBOL)) {
        ir_val *in = ir_param(ir, "in", ir_pointer(ir, IR_U16));
        ir_val *out = ir_param(ir, "out", ir_pointer(ir, IR_U16));
        ir_val *cells[9];
        for (uint32_t i = 0; i < 9; i++)
            cells[i] = ir_let("cells", ir_load_lanes(ir_address(ir_at(in, 16 * i))));
        struct two_bits columns[3];
        for (size_t i = 0; i < 3; i++)
            columns[i] = logic_add(cells[3 * i], cells[3 * i + 1], cells[3 * i + 2]);
        for (uint32_t i = 0; i < RULES; i++)
            ir_store_lanes(ir_address(ir_at(out, 16 * i)),
                           logic_next_state(rules[i], cells[4], columns));
    }
}

START_TEST(compiled_rules_hold_for_every_neighbourhood)
{
    g_autoptr(GRand) random = seeded_random(1, "rules");
    struct rule rules[RULES] = {CONWAY_RULE, {0, 0}, {0, 0x1FF}, {0x1FE, 0x1FF}, {0x1FE, 0}};
    for (size_t i = 5; i < RULES; i++)
        rules[i] = (struct rule){random_below(random, 256) << 1, random_below(random, 512)};
    const struct variant variant = test_variant();
    void (*next)(const uint16_t *, uint16_t *) =
        (void (*)(const uint16_t *, uint16_t *))test_library(
            &variant, (struct program){emit_rules, rules}, BUILD_TIMED)
            .run;

    for (uint32_t cells = 0; cells < NEIGHBOURHOODS; cells++) {
        uint16_t in[9 * 16], out[RULES * 16];
        for (size_t i = 0; i < G_N_ELEMENTS(in); i++)
            in[i] = cells >> i / 16 & 1 ? UINT16_MAX : 0;
        next(in, out);
        const uint32_t alive = cells >> 4 & 1, neighbours = __builtin_popcount(cells) - alive;
        for (size_t i = 0; i < RULES; i++)
            if (out[16 * i + 9] !=
                ((alive ? rules[i].survival : rules[i].birth) >> neighbours & 1 ? UINT16_MAX : 0))
                ck_abort_msg("%s is wrong for neighbourhood %u", rule_format(rules[i]), cells);
    }
}

static void emit_conway(struct generator *generator, const void *context G_GNUC_UNUSED)
{
    world_emit(generator, settings_of(generator->variant).engine, CONWAY_RULE);
}

static struct library conway_on(const struct engine *engine)
{
    struct variant variant = test_variant();
    variant.settings = SETTINGS(.engine = engine);
    variant.table = &bucket_table;
    return test_library(&variant, (struct program){emit_conway, NULL}, BUILD_TIMED);
}

static void check_run(const struct library *library, const struct pattern *pattern,
                      uint64_t generations)
{
    g_autoptr(World) world = world_new(library, pattern->cells, NULL);
    ck_assert(world_advance(world, generations, NULL));
    g_autoptr(GArray) cells = world_cells(world);
    g_autoptr(GArray) expected = reference_run(pattern->cells, CONWAY_RULE, generations, NULL);
    ck_assert_uint_eq(cells_digest(cells), cells_digest(expected));
}

START_TEST(tiles_sleep_wake_and_are_freed_without_changing_the_result)
{
    const struct library library = conway_on(engine_named("tiles"));
    for (uint64_t seed = 0; seed < 12; seed += (uint64_t)test_stride(6)) {
        g_autoptr(Pattern) soup = pattern_soup(48, seed);
        check_run(&library, soup, 1500 + seed);
    }

    const uint64_t glider[] = {cell_at(0, 2), cell_at(1, 0), cell_at(1, 2), cell_at(2, 1),
                               cell_at(2, 2)};
    g_autoptr(GArray) cells = g_array_append_vals(cells_new(), glider, G_N_ELEMENTS(glider));
    g_autoptr(World) world = world_new(&library, cells, NULL);
    library.account[ACCOUNT_PEAK] = 0;
    ck_assert(world_advance(world, 100000, NULL));
    const uint64_t peak = library.account[ACCOUNT_PEAK];
    const int32_t generations = 10000000 / test_stride(20);
    ck_assert(world_advance(world, (uint64_t)generations - 100000, NULL));
    ck_assert_uint_le(library.account[ACCOUNT_PEAK], peak + peak / 10);
    g_autoptr(GArray) moved = world_cells(world);
    ck_assert_uint_eq(moved->len, 5);
    ck_assert_int_eq(cells_box(moved).left, generations / 4);
}

START_TEST(memory_grows_in_proportion_to_the_cells)
{
    const struct library library = conway_on(engines[_i]);
    g_autoptr(Pattern) small = pattern_soup(100, 1), large = pattern_soup(316, 1);
    check_run(&library, small, 3);
    const uint64_t peak = library.account[ACCOUNT_PEAK];
    check_run(&library, large, 3); /* large enough for `bulk` to prefetch */
    /* Ten times the cells; capacities double, so between 8 and 16 times the slots. */
    ck_assert_uint_ge(library.account[ACCOUNT_PEAK], 5 * peak);
    ck_assert_uint_le(library.account[ACCOUNT_PEAK], 16 * peak);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, compiled_rules_hold_for_every_neighbourhood);
    tcase_add_test(tests, tiles_sleep_wake_and_are_freed_without_changing_the_result);
    add_sampled_loop_test(tests, memory_grows_in_proportion_to_the_cells, count_of(engines), 3);
}
