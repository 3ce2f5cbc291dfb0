/* Intervals, verdicts and transfers, on made-up samples. */
#include <math.h>

#include "jit/support/random.h"
#include "reports/statistics.h"
#include "reports/transfer.h"
#include "reports/words.h"
#include "tests/support/support.h"

START_TEST(the_interval_runs_between_the_right_order_statistics)
{
    double ratios[30];
    for (size_t i = 0; i < 30; i++)
        ratios[i] = (double)(i * 7 % 30 + 1);
    /* 2 P(Binomial(30, 1/2) < 10) is 0.043, and 0.099 for 11. */
    const struct ratio ratio = median_ratio(ratios, 30, 0.05);
    ck_assert_double_eq_tol(ratio.low, 10, 1e-9);
    ck_assert_double_eq_tol(ratio.high, 21, 1e-9);
    ck_assert_double_eq_tol(ratio.estimate, sqrt(15 * 16), 1e-9);
    ck_assert(interval_exists(10, 0.05 / (4 * 6)));
    ck_assert(!interval_exists(10, 0.05 / (4 * 7)));
    ck_assert_int_eq(verdict_of(median_ratio(ratios, 5, 0.05), 1.02), VERDICT_INCONCLUSIVE);
}

static const struct {
    struct ratio ratio;
    enum verdict verdict;
} VERDICTS[] = {
    {{1.05, 1.001, 1.2}, VERDICT_SLOWER},        {{0.9, 0.8, 0.999}, VERDICT_FASTER},
    {{1.01, 1.005, 1.015}, VERDICT_SAME},        {{1.05, 0.99, 1.2}, VERDICT_INCONCLUSIVE},
    {{1.015, 1.01, 1.03}, VERDICT_INCONCLUSIVE}, {{1, 0.97, 1.01}, VERDICT_INCONCLUSIVE},
};

START_TEST(a_verdict_needs_both_certainty_and_size)
{
    ck_assert_int_eq(verdict_of(VERDICTS[_i].ratio, 1.02), VERDICTS[_i].verdict);
}

/* Thirty rounds of a shared drift, with noise and an occasional wild sample. */
static struct result *simulate(struct trial *trial, double ratio, double noise, GRand *random)
{
    struct result *baseline = trial_add_result(trial, "a"),
                  *candidate = trial_add_result(trial, "b");
    for (size_t i = 0; i < 30; i++) {
        const double drift = g_rand_double_range(random, 1, 2);
        for (size_t side = 0; side < 2; side++) {
            const double wild = random_below(random, 20) ? 1 : 3;
            series_add(side ? candidate : baseline, SERIES_CPU_NS,
                       drift * wild * (side ? ratio : 1) *
                           g_rand_double_range(random, 1, 1 + noise));
        }
    }
    result_judge(candidate, baseline, FALSE_CALL_RATE);
    return candidate;
}

START_TEST(equal_variants_are_rarely_called_different_and_a_slowdown_is_found)
{
    g_autoptr(Run) run = run_new();
    struct trial *trial = experiment_add_trial(run_add_experiment(run));
    g_autoptr(GRand) random = seeded_random(1, "noise");
    uint32_t false_calls = 0, found = 0;
    for (size_t i = 0; i < 1000; i++) {
        const enum verdict verdict = simulate(trial, 1, 0.5, random)->verdict;
        false_calls += verdict == VERDICT_FASTER || verdict == VERDICT_SLOWER;
        found += simulate(trial, 1.05, 0.05, random)->verdict == VERDICT_SLOWER;
    }
    ck_assert_uint_le(false_calls, 60);
    ck_assert_uint_ge(found, 990);
}

START_TEST(later_rounds_count_but_can_be_kept_out_of_the_times)
{
    g_autoptr(Run) run = run_new();
    struct result *result = trial_add_result(experiment_add_trial(run_add_experiment(run)), "a");
    for (uint32_t round = 0; round < 30; round++) {
        series_add(result, SERIES_CPU_NS, round < 10 ? 100 : 200);
        series_add(result, SERIES_WALL_NS, 300);
    }
    result_summarise(result, 50, 10);
    ck_assert_double_eq(result->figures[FIGURE_ROUNDS], 30);
    ck_assert_double_eq(result->figures[FIGURE_CPU_P95], 100);
    ck_assert_double_eq(result->figures[FIGURE_NS_PER_UNIT], 2);
}

static const struct {
    double from, to;
    enum transfer transfer;
} TRANSFERS[] = {
    {0.3, 0.31, TRANSFER_HOLDS}, {0.3, 0.2, TRANSFER_HOLDS},  {0.3, 0.8, TRANSFER_SHRINKS},
    {3, 1.2, TRANSFER_SHRINKS},  {0.3, 1, TRANSFER_VANISHES}, {0.3, 1.5, TRANSFER_REVERSES},
    {1, 1.5, TRANSFER_APPEARS},  {1, 1, TRANSFER_HOLDS},
};

START_TEST(a_transfer_names_what_became_of_a_difference)
{
    g_autoptr(Run) run = run_new();
    struct trial *trial = experiment_add_trial(run_add_experiment(run));
    g_autoptr(GRand) random = seeded_random(1, "noise");
    struct result *from = simulate(trial, TRANSFERS[_i].from, 0.01, random);
    const struct result *to = simulate(trial, TRANSFERS[_i].to, 0.01, random);
    ck_assert_int_eq(transfer_between(from, to), TRANSFERS[_i].transfer);
    from->verdict = VERDICT_INCONCLUSIVE;
    ck_assert_int_eq(transfer_between(from, to), TRANSFER_INCONCLUSIVE);
}

#define assert_words(words, expected) \
    ck_assert_msg(g_str_equal((words).text, expected), "%s", (words).text)

START_TEST(numbers_read_well)
{
    assert_words(words_count(77269018), "77,269,018");
    assert_words(words_time(999.7), "1.00 us");
    assert_words(words_time(45.06e6), "45.1 ms");
    assert_words(words_factor(1 / 3.44), "3.4x");
    assert_words(words_factor(1.031), "1.03x");
    assert_words(words_bytes(NAN), "");
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_interval_runs_between_the_right_order_statistics);
    tcase_add_loop_test(tests, a_verdict_needs_both_certainty_and_size, 0, G_N_ELEMENTS(VERDICTS));
    tcase_add_test(tests, equal_variants_are_rarely_called_different_and_a_slowdown_is_found);
    tcase_add_loop_test(tests, a_transfer_names_what_became_of_a_difference, 0,
                        G_N_ELEMENTS(TRANSFERS));
    tcase_add_test(tests, later_rounds_count_but_can_be_kept_out_of_the_times);
    tcase_add_test(tests, numbers_read_well);
}
