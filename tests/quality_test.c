#include <math.h>

#include "reports/findings/comparison.h"
#include "reports/spread.h"
#include "tests/support/findings.h"
#include "tests/support/process.h"

/* The table of occupied slots in Pavel Zemtsov's series on Life and hash tables. */
static const struct {
    const char *keys;
    double count, expected, deviation, occupied[7];
} PUBLISHED[] = {
    {"--keys=field", 1034, 971.46, 7.27, {240, 595, 885, 972, 969, 982, 981}},
    {"--keys=counts", 3938, 3126.69, 20.68, {302, 1108, 2252, 3099, 3144, 3236, 3228}},
};

static double sum_of(json_t *numbers)
{
    double sum = 0;
    for (size_t i = 0; i < json_array_size(numbers); i++)
        sum += json_number_value(json_array_get(numbers, i));
    return sum;
}

START_TEST(the_published_slot_table_is_reproduced)
{
    json_auto_t *run =
        lab_json("quality", "--hash=xor,lin-3-5,lin-11-17,lin-primes,mul-fold,mod-signed,crc32",
                 "--gens=4401", "--slots=8192", "--index=java7", PUBLISHED[_i].keys);
    ck_assert_uint_eq(json_array_size(json_at(run, "results")), 7);
    size_t i;
    json_t *result;
    json_array_foreach (json_at(run, "results"), i, result) {
        const double occupied = PUBLISHED[_i].occupied[i];
        ck_assert_double_eq(number_at(result, "quality.keys"), PUBLISHED[_i].count);
        ck_assert_double_eq(number_at(result, "quality.occupied"), occupied);
        ck_assert_double_eq_tol(number_at(result, "quality.expected"), PUBLISHED[_i].expected,
                                0.01);
        ck_assert_double_eq_tol(number_at(result, "quality.sigma"),
                                (occupied - PUBLISHED[_i].expected) / PUBLISHED[_i].deviation,
                                0.05);
        /* With linear probing, at most one key of each home slot is found at once. */
        ck_assert_double_eq(sum_of(json_at(result, "probe_lengths.operations")),
                            PUBLISHED[_i].count);
        ck_assert_double_le(number_at(result, "probe_lengths.operations.0"), occupied);
    }
    json_t *clustered = required_record_at(run, "experiments.0.finding_records", &hash_spread);
    json_auto_t *expected = json_pack("[sss]", "xor", "lin-3-5", "lin-11-17");
    ck_assert_str_eq(text_at(clustered, "spread"), "clustered");
    ck_assert(json_equal(json_at(clustered, "variants"), expected));
}

START_TEST(a_hash_too_poor_to_fill_the_table_still_has_its_slots_counted)
{
    g_auto(Process) lab = run_lab("quality", "--hash=mod,null", "--index=low", "--keys=sequential",
                                  "--max-probes=1000000");
    ck_assert_int_eq(lab.exit_code, 0);
    assert_contains(lab.out, "65536 of them over 131072 slots");
    ck_assert(g_regex_match_simple("mod +65,536 +\\+[0-9.]+ +even +1.00 +100%\n", lab.out, 0, 0));
    ck_assert(g_regex_match_simple("null +1 +-[0-9.]+ +clustered\n", lab.out, 0, 0));
    assert_contains(lab.out, "null: stopped after");
}

START_TEST(slots_must_be_a_power_of_two)
{
    g_auto(Process) lab = run_lab("quality", "--slots=1000");
    ck_assert_int_eq(lab.exit_code, 2);
    assert_contains(lab.err, "use 512 or 1024");
}

/* Two keys share a slot with probability p = 1/m, so one slot is sqrt(m - 1) deviations short. */
static const struct {
    uint64_t keys, slots, occupied;
    double sigma;
} EXTREMES[] = {
    {1, 2, 1, 0},
    {1, 1 << 28, 1, 0},
    {1000000, 16, 16, 0},
    {2, 2, 1, -1},
    {2, 1 << 28, 1, -16383.99997},
    {2, 1 << 28, 2, 1 / 16383.99997},
};

START_TEST(sigma_is_right_at_the_extremes)
{
    g_autoptr(Run) run = run_new();
    struct result *result = trial_add_result(experiment_add_trial(run_add_experiment(run)), "");
    spread_record(result, EXTREMES[_i].keys, EXTREMES[_i].slots, EXTREMES[_i].occupied);
    ck_assert_double_eq_tol(result->figures[FIGURE_QUALITY_SIGMA], EXTREMES[_i].sigma,
                            1e-9 + 1e-5 * fabs(EXTREMES[_i].sigma));
}

void add_tests(TCase *tests)
{
    add_sampled_loop_test(tests, the_published_slot_table_is_reproduced, G_N_ELEMENTS(PUBLISHED),
                          2);
    tcase_add_test(tests, a_hash_too_poor_to_fill_the_table_still_has_its_slots_counted);
    tcase_add_test(tests, slots_must_be_a_power_of_two);
    tcase_add_loop_test(tests, sigma_is_right_at_the_extremes, 0, G_N_ELEMENTS(EXTREMES));
}
