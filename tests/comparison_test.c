/* Generated code under the timer: faults, slices, heaps, thresholds and jobs that are too short. */
#include <signal.h>

#include "lab/experiment/sources.h"
#include "lab/measure/comparison.h"
#include "reports/findings/measuring.h"
#include "tests/support/builds.h"
#include "tests/support/findings.h"
#include "tests/support/process.h"
#include "tests/support/traces.h"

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

/* Each slice runs on another copy, and the last must still give the digest of the whole. */
START_TEST(a_run_in_slices_gives_the_digest_of_the_whole)
{
    const struct workload *const sliced[] = {&hash_workload, &table_workload, &life_workload};
    const struct sources sources = {.generations = 37, .operations = 300004};
    g_autoptr(Job) job = job_from_sources(sliced[_i], &sources, KEY_INTEGER, 1, NULL);
    struct workspace workspace = {.scratch = test_folder(), .progress.terminal = -1};
    g_autoptr(Comparison) comparison =
        comparison_new("", (struct method){.rounds = 2, .comparisons = 1}, &workspace);
    const struct variant variant = test_variant();
    struct subject *subject = &comparison_add(comparison, &variant, job)->subject;
    g_autoptr(Run) run = run_new();
    ck_assert(comparison_prepare(comparison, run_add_experiment(run), NULL));
    subject->most_slices = subject->most_turns = ALIGNMENTS;
    subject->run = NULL;
    ck_assert(timer_run(comparison->subjects, &comparison->method, &workspace, "", NULL));
    ck_assert_double_eq(subject->result->figures[FIGURE_ROUNDS], 2);
}

static bool warns_of_shortness(json_t *run)
{
    return record_at(run, "warning_records", &job_too_short) != NULL;
}

START_TEST(a_job_that_a_predictor_could_learn_is_flagged)
{
    static const char *const jobs[][3] = {{"micro", "--kernel=table", "--ops=2000"},
                                          {"life", "--pattern=acorn", "--gens=20"},
                                          {"micro", "--kernel=table", "--ops=200000"}};
    json_auto_t *run = lab_json(jobs[_i][0], jobs[_i][1], jobs[_i][2], "--spec=jit", "--rounds=1");
    ck_assert_int_eq(warns_of_shortness(run), _i < 2);
}

START_TEST(a_trace_meets_a_cold_heap_unless_told_otherwise)
{
    g_autofree char *trace = test_random_trace(false, 4, 2000);
    json_auto_t *run = lab_json("replay", trace, "--spec=jit", "--table=linear", "--rounds=1",
                                "--reserve=100000", _i ? "--heap=warm" : "--seed=1");
    ck_assert(warns_of_shortness(run));
#ifndef LAB_SANITIZE
    ck_assert_int_eq(number_at(run, "results.0.counters.page_faults") < 20, _i);
#endif
}

START_TEST(a_saved_run_keeps_its_threshold)
{
    g_auto(Process) saved = run_lab("micro", "--spec=jit", "--hash=fib,fib", "--rounds=9",
                                    "--threshold=900%", "--format=json");
    g_autofree char *file = test_file("run.json", saved.out);
    json_auto_t *run = lab_json("report", file);
    ck_assert_str_eq(text_at(run, "results.1.verdict"), "same");
    g_auto(Process) page = run_lab("report", file, "--format=html");
    assert_contains(page.out, "above 900%");
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_run_in_slices_gives_the_digest_of_the_whole, 0, 3);
    tcase_add_loop_test(tests, a_job_that_a_predictor_could_learn_is_flagged, 0, 3);
    tcase_add_loop_test(tests, a_trace_meets_a_cold_heap_unless_told_otherwise, 0, 2);
    tcase_add_test(tests, a_saved_run_keeps_its_threshold);
    tcase_add_loop_test(tests, a_faulty_variant_fails_alone, 0, FAULTS);
}
