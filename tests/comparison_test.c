/* A variant that is wrong or crashes is never timed, and does not stop the others. */
#include <signal.h>

#include "lab/measure/comparison.h"
#include "tests/support/builds.h"

enum fault { WRONG_AT_ONCE, CRASH_AT_ONCE, WRONG_WHEN_TIMED, CRASH_WHEN_TIMED, FAULTS };

/* The hash kernel, but for a fault in its job's attempts. Verifying runs it twice in a process. */
static bool run_faultily(struct attempt *attempt, GError **error)
{
    static uint32_t runs;
    const enum fault fault = (enum fault)attempt->job->entries;
    const bool due = fault < WRONG_WHEN_TIMED || ++runs > 6;
    hash_workload.run(attempt, error);
    if (due && (fault == CRASH_AT_ONCE || fault == CRASH_WHEN_TIMED))
        raise(SIGKILL);
    attempt->digest += due;
    return true;
}

START_TEST(a_faulty_variant_fails_alone)
{
    g_autoptr(Keys) keys = keys_new(KEYS_RANDOM, KEY_INTEGER, NULL, 0, 1, NULL);
    const struct inputs inputs = {.keys = keys, .operations = 1000};
    struct workload faulty = hash_workload;
    faulty.run = run_faultily;
    g_autoptr(Job) sound_job = job_new(&hash_workload, &inputs, NULL);
    g_autoptr(Job) faulty_job = job_new(&faulty, &inputs, NULL);
    faulty_job->entries = (uint64_t)_i;

    struct workspace workspace = {.scratch = test_folder(), .progress.terminal = -1};
    g_autoptr(Comparison) comparison =
        comparison_new("hash", (struct method){.rounds = 3, .comparisons = 2}, &workspace);
    const struct variant variant = test_variant();
    comparison_add(comparison, &variant, sound_job)->variant.name = "baseline";
    comparison_add(comparison, &variant, faulty_job)->variant.name = "faulty";
    comparison_add(comparison, &variant, sound_job)->variant.name = "sound";
    g_autoptr(Run) run = run_new();
    ck_assert(comparison_run(comparison, run_add_experiment(run), NULL));

    const struct result *failed = comparison->trial->results->pdata[1],
                        *sound = comparison->trial->results->pdata[2];
    ck_assert_int_eq(failed->status, STATUS_FAILED);
    assert_contains(failed->texts[TEXT_PROBLEM], _i % 2 ? "signal 9" : "wrong result");
    ck_assert_int_eq(strstr(failed->texts[TEXT_PROBLEM], "timed") != NULL, _i >= WRONG_WHEN_TIMED);
    ck_assert(!result_has(failed, FIGURE_CPU_MEDIAN) && !result_has(failed, FIGURE_RATIO));
    ck_assert_double_eq(sound->figures[FIGURE_ROUNDS], 3);
    ck_assert(result_has(sound, FIGURE_RATIO));
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_faulty_variant_fails_alone, 0, FAULTS);
}
