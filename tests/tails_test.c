#include "reports/generation_times.h"
#include "tests/support/process.h"

START_TEST(a_long_run_keeps_its_worst_generations)
{
    enum { COUNT = 100000, WORST = 77777, RUNNER_UP = 5 };
    g_autofree struct generation *generations = g_new(struct generation, COUNT);
    for (size_t i = 0; i < COUNT; i++)
        generations[i] = (struct generation){i % 50 ? 10 : 30, .grew = true};
    generations[WORST - 1].ns = 900;
    generations[RUNNER_UP - 1].ns = 800;
    g_autoptr(Run) run = run_new();
    struct result *result = trial_add_result(experiment_add_trial(run_add_experiment(run)), "");
    generations_record(result, generations, COUNT);

    ck_assert_double_eq(result->figures[FIGURE_GENERATION_MEDIAN], 10);
    ck_assert_double_eq_tol(result->figures[FIGURE_GENERATION_P99], 30, 1e-9);
    ck_assert_double_eq(result->figures[FIGURE_GENERATION_WORST], 900);
    ck_assert_double_eq(result->figures[FIGURE_GENERATION_WORST_AT], WORST);
    ck_assert(generations_worst_grew(result));
    for (enum series series = SERIES_GENERATIONS; series <= SERIES_GROWTH_GENERATIONS; series++)
        ck_assert_uint_eq(result->series[series]->len, GENERATION_POINTS);
    const size_t span = WORST * GENERATION_POINTS / COUNT;
    ck_assert_double_eq(series_data(result, SERIES_GENERATIONS)[0], RUNNER_UP);
    ck_assert_double_eq(series_data(result, SERIES_GENERATIONS)[span], WORST);
    ck_assert_double_eq(series_data(result, SERIES_GENERATION_NS)[span], 900);
}

/* With room reserved, only the engine's lists grow, and they are no table. */
START_TEST(growth_is_marked_unless_room_was_reserved)
{
    json_auto_t *run = lab_json("life", _i ? "--reserve=2000" : "--reserve=0", "--spec=jit",
                                "--gens=60", "--rounds=1");
    json_t *result = json_at(run, "results.0");
    ck_assert_uint_eq(json_array_size(json_at(result, "generations.ns")), 60);
    ck_assert_double_eq(number_at(result, "generations.number.59"), 60);
    g_autofree char *worst =
        g_strdup_printf("generations.ns.%.0f", number_at(result, "generation_ns.worst_at") - 1);
    ck_assert_double_eq(number_at(result, worst), number_at(result, "generation_ns.worst"));
    ck_assert_int_eq(json_array_size(json_at(result, "generations.grew")) > 0, _i == 0);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_long_run_keeps_its_worst_generations);
    tcase_add_loop_test(tests, growth_is_marked_unless_room_was_reserved, 0, 2);
}
