/* When a replay gives a prediction, and when it must not. */
#include "lab/prediction/prediction.h"

#include <math.h>

#include "tests/support/invented.h"

START_TEST(a_replay_that_misses_most_of_the_time_predicts_nothing)
{
    g_autoptr(Run) run = run_new();
    struct trial *replay = invented_trial(run_add_experiment(run), "replay");
    invented_result(replay, "std", 10 * 1000); /* 10 ns for each operation */
    const struct result *boost = invented_result(replay, "boost", 5 * 1000);
    const struct trace_site site = {.operations = 1000000, .share = 0.5};
    ck_assert_double_eq_tol(
        prediction_ratio(prediction_of(&(struct recorded_site){&site, 20e6}, replay, boost)), 0.75,
        0.01);
    ck_assert_double_nan(
        prediction_ratio(prediction_of(&(struct recorded_site){&site, 200e6}, replay, boost)));
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_replay_that_misses_most_of_the_time_predicts_nothing);
}
