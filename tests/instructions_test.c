/* --instructions, and the recipes that carry a job to the process that is counted. */
#include <linux/perf_event.h>
#include <unistd.h>

#include "jit/hashes/hash.h"
#include "lab/measure/instructions/instructions.h"
#include "reports/findings/measuring.h"
#include "tests/support/builds.h"
#include "tests/support/findings.h"
#include "tests/support/process.h"
#include "workloads/job_file.h"
#include "workloads/traces/trace.h"

#ifdef LAB_SANITIZE
START_TEST(a_sanitized_lab_says_that_it_cannot_count)
{
    json_auto_t *run = lab_json("micro", "--spec=jit", "--gens=9", "--once", "--instructions");
    assert_contains(
        text_at(required_record_at(run, "experiments.0.note_records", &counts_unavailable),
                "reason"),
        "cannot run a sanitized lab");
    ck_assert_ptr_null(json_at(run, "results.0.counters.instructions"));
}
#else
static json_t *count_pattern_from_a_pipe(const char *out)
{
    const char *script = "printf 'x=3,y=3\\nb2o$2o$bo!' | \"$0\" life --pattern=- --gens=30 "
                         "--spec=generic --once --instructions --format=json --out=\"$1\"";
    return json_output(
        run_program((const char *[]){"sh", "-c", script, LAB_BINARY, out, NULL}, NULL));
}

START_TEST(two_runs_give_the_same_counts_and_keep_named_profiles)
{
    g_autofree char *out = test_new_folder(), *other = g_build_filename(out, "a longer name", NULL);
    json_auto_t *first = count_pattern_from_a_pipe(out), *second = count_pattern_from_a_pipe(other);
    ck_assert_double_eq(number_at(first, "results.0.counters.instructions"),
                        number_at(second, "results.0.counters.instructions"));
    ck_assert_double_gt(number_at(first, "results.0.simulated.branch_misses"), 0);
    ck_assert(
        json_equal(json_at(first, "results.0.simulated"), json_at(second, "results.0.simulated")));

    g_autofree char *path =
        g_build_filename(out, "callgrind", "callgrind.out.life.1.generic", NULL);
    g_autofree char *profile = NULL;
    ck_assert(g_file_get_contents(path, &profile, NULL, NULL));
    assert_contains(profile, ") hash_key\n");
    assert_contains(profile, ") counts_upsert\n");

    /* A profile is replaced, and anything else of its name is not. */
    json_decref(count_pattern_from_a_pipe(out));
    ck_assert(g_file_set_contents(path, "my notes", -1, NULL));
    g_auto(Process) refused =
        run_lab("life", "--gens=1", "--spec=generic", "--once", "--instructions", "--out", out);
    assert_contains(refused.err, "holds other text (8 bytes) and is not a profile");
}

/* Filling the table takes 50,000 insertions, and starting lab takes millions of instructions. */
START_TEST(only_the_timed_region_is_counted)
{
    json_auto_t *run = lab_json("micro", "--kernel=table", "--size=50000", "--ops=100",
                                "--spec=jit", "--once", "--instructions");
    ck_assert_double_gt(number_at(run, "results.0.counters.instructions"), 100 * 10);
    ck_assert_double_lt(number_at(run, "results.0.counters.instructions"), 100 * 200);
}

START_TEST(a_missing_valgrind_costs_one_line)
{
    g_autofree char *folder = test_new_folder();
    for (const char *const *tool = (const char *const[]){"as", "ld", NULL}; *tool; tool++) {
        g_autofree char *real = g_find_program_in_path(*tool);
        g_autofree char *link = g_build_filename(folder, *tool, NULL);
        ck_assert_int_eq(symlink(real, link), 0);
    }
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "PATH", folder, true);
    g_auto(Process) lab =
        run_program((const char *[]){LAB_BINARY, "micro", "--kernel=hash,latency", "--spec=jit",
                                     "--gens=9", "--once", "--instructions", NULL},
                    environment);
    ck_assert_int_eq(lab.exit_code, 0);
    assert_contains(lab.out, "valgrind is not on PATH");
    ck_assert_ptr_eq(strstr(lab.out, "valgrind"), g_strrstr(lab.out, "valgrind"));
}
#endif

START_TEST(totals_are_summed_by_the_names_of_their_events)
{
    g_autoptr(Run) run = run_new();
    struct result *result = trial_add_result(experiment_add_trial(run_add_experiment(run)), "");
    const char *head = "# callgrind format\nevents: Ir Dr I1mr D1mr D1mw DLmr Bc Bcm Bim\n";
    g_autofree char *profile = g_strconcat(head, "totals: 5000000000 9 1 20 300 7 9 4\n", NULL);
    ck_assert(!callgrind_read_totals(head, result));
    ck_assert(callgrind_read_totals(profile, result));
    ck_assert_double_eq(result->figures[FIGURE_INSTRUCTIONS], 5e9);
    ck_assert_double_eq(result->figures[FIGURE_SIMULATED_L1_MISSES], 321);
    ck_assert_double_eq(result->figures[FIGURE_SIMULATED_LL_MISSES], 7);
    ck_assert_double_eq(result->figures[FIGURE_SIMULATED_BRANCH_MISSES], 4);
}

static struct trace *trace_over(const struct keys *keys)
{
    struct trace *trace = trace_new("-", keys->type);
    trace->subject = g_strdup("site 1");
    trace->maps = 2;
    trace->untimed = 100;
    trace->timed = 900;
    trace->untimed_events = 2;
    const struct trace_event events[] = {{EVENT_CREATE},
                                         {EVENT_CREATE, .map = 1},
                                         {EVENT_FILL, 500, 1, 0, 1},
                                         {EVENT_ITERATE, 500, 1, 0, 99}};
    g_array_append_vals(trace->events, events, G_N_ELEMENTS(events));
    sequence_add_to_map(&trace->filling, 1, OPERATION_INSERT, key_at(keys->array, 37));
    for (uint32_t i = 0; i < 1000; i++)
        sequence_add_to_map(&trace->operations, i / 5 % 2, i % 4, key_at(keys->array, i % 37));
    return trace;
}

START_TEST(a_job_file_gives_the_same_job)
{
    const struct workload *workload = workloads[_i / 3];
    const char *const types[] = {"integer", "text", "u64+u8+u16"};
    struct variant variant = test_variant();
    variant.hash = hash_named("xxh3");
    variant.key_type = key_type_named(types[_i % 3], NULL);
    g_autoptr(Pattern) pattern = pattern_soup(16, 5);
    ck_assert(rule_parse("B36/S23", &pattern->rule, NULL));
    g_autoptr(Keys) keys = keys_new(KEYS_COUNTS, variant.key_type, pattern, 3, 5, NULL);
    g_autoptr(Trace) trace = trace_over(keys);
    g_autoptr(Keys) misses = keys_new(KEYS_SINGLE, variant.key_type, NULL, 0, 5, NULL);
    const struct inputs inputs = {.seed = 5,
                                  .misses = misses,
                                  .pattern = pattern,
                                  .generations = 7,
                                  .keys = keys,
                                  .operations = 500,
                                  .size = 900,
                                  .mix = {1, 2, 3, 4},
                                  .trace = trace};
    g_autoptr(Job) job = job_new(workload, &inputs, NULL);
    g_autofree char *path = test_file("job_file", "");
    ck_assert(job_file_save(job->file, path, NULL));
    g_autoptr(Job) again = job_file_load_job(path, NULL);

    uint64_t digest = 0, digest_again = 1;
    ck_assert(workload->expect(job, &variant, &digest, NULL));
    ck_assert(workload->expect(again, &variant, &digest_again, NULL));
    ck_assert_uint_eq(digest_again, digest);
    ck_assert_str_eq(again->title, job->title);
}

static bool touch_pages(struct attempt *attempt, GError **error G_GNUC_UNUSED)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), bytes = attempt->job->work * page;
    volatile char *pages = child_shared_new(bytes);
    for (size_t at = 0; at < bytes; at += page)
        pages[at] = 1;
    return true;
}

/* Few test machines have hardware counters, but page faults are read in just the same way. */
START_TEST(an_event_is_counted_during_one_run_alone)
{
    static const struct event events[] = {
        {PERF_TYPE_SOFTWARE, PERF_COUNT_SW_PAGE_FAULTS, FIGURE_HARDWARE_CYCLES},
        {PERF_TYPE_SOFTWARE, UINT32_MAX, FIGURE_HARDWARE_CACHE_MISSES},
        {.figure = FIGURE_COUNT}};
    ck_assert_ptr_nonnull(hardware_obstacle(&events[1]));
    struct job job = {.workload = &(struct workload){.run = touch_pages}, .work = 1000};
    g_autoptr(Run) run = run_new();
    struct variant_subject subject = {
        .variant = test_variant(),
        .job = &job,
        .subject.result = trial_add_result(experiment_add_trial(run_add_experiment(run)), "")};
    hardware_measure(&subject, events);
    ck_assert(!result_has(subject.subject.result, FIGURE_HARDWARE_CACHE_MISSES));
    if (hardware_obstacle(events)) {
        ck_assert(!result_has(subject.subject.result, FIGURE_HARDWARE_CYCLES));
        return;
    }
    ck_assert_double_ge(subject.subject.result->figures[FIGURE_HARDWARE_CYCLES], 1000);
    ck_assert_double_lt(subject.subject.result->figures[FIGURE_HARDWARE_CYCLES], 1500);
}

START_TEST(a_counter_that_took_turns_is_left_out_with_a_note)
{
    g_autoptr(Run) run = run_new();
    struct result *result = trial_add_result(experiment_add_trial(run_add_experiment(run)), "");
    const struct event_count counts[FIGURE_COUNT] = {
        [FIGURE_HARDWARE_CYCLES] = {7, 10, 10}, [FIGURE_HARDWARE_INSTRUCTIONS] = {7, 10, 5}};
    hardware_record(result, hardware_events, counts);
    ck_assert_double_eq(result->figures[FIGURE_HARDWARE_CYCLES], 7);
    ck_assert(!result_has(result, FIGURE_HARDWARE_INSTRUCTIONS));
    ck_assert(findings_find(result->notes, &counters_took_turns));
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_counter_that_took_turns_is_left_out_with_a_note);
#ifdef LAB_SANITIZE
    tcase_add_test(tests, a_sanitized_lab_says_that_it_cannot_count);
#else
    tcase_add_test(tests, two_runs_give_the_same_counts_and_keep_named_profiles);
    tcase_add_test(tests, only_the_timed_region_is_counted);
    tcase_add_test(tests, a_missing_valgrind_costs_one_line);
#endif
    tcase_add_test(tests, totals_are_summed_by_the_names_of_their_events);
    tcase_add_loop_test(tests, a_job_file_gives_the_same_job, 0, 3 * count_of(workloads));
    tcase_add_test(tests, an_event_is_counted_during_one_run_alone);
}
