/* Studies are planned and sharded without measuring; one is then run as a user would run it. */
#include "reports/findings/measuring.h"
#include "reports/findings/studies/pitfalls.h"
#include "tests/support/process.h"
#include "tests/support/studies.h"

/* Adds "part/variant" for all that is measured, but for baselines that every shard repeats. */
static void add_shares(GHashTable *shares, const struct plan *plan)
{
    for (guint i = 0; i < plan->comparisons->len; i++) {
        const struct comparison *comparison = plan->comparisons->pdata[i];
        for (guint j = 0; j < comparison->subjects->len; j++) {
            char *share =
                g_strjoin("/", comparison->name, subject_at(comparison, j)->variant.name, NULL);
            const bool is_new = g_hash_table_add(shares, share);
            ck_assert_msg(is_new || (j == 0 && comparison->measure == comparison_run),
                          "%s comes twice", share);
        }
    }
}

START_TEST(shards_measure_every_candidate_once)
{
    g_autoptr(GHashTable) whole = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) shared = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(Plan) unsharded = test_study_plan(studies[_i], (struct request){0});
    add_shares(whole, unsharded);
    const struct comparison *first = unsharded->comparisons->pdata[0];
    for (uint32_t k = 1; k <= 2; k++) {
        g_autoptr(Plan) shard = test_study_plan(studies[_i], (struct request){.shard = {k, 2}});
        add_shares(shared, shard);
        const struct comparison *comparison = shard->comparisons->pdata[0];
        ck_assert_str_eq(subject_at(comparison, 0)->variant.name,
                         subject_at(first, 0)->variant.name);
        ck_assert_uint_eq(comparison->method.comparisons, first->method.comparisons);
    }
    ck_assert_uint_gt(g_hash_table_size(whole), 1);
    ck_assert_uint_eq(g_hash_table_size(shared), g_hash_table_size(whole));
}

START_TEST(max_time_is_shared_by_all_the_studies)
{
    double seconds = 0;
    for (const struct study *const *study = studies; *study; study++) {
        g_autoptr(Plan) plan = test_study_plan(*study, (struct request){.method.max_time = 50});
        for (guint i = 0; i < plan->comparisons->len; i++) {
            const struct comparison *comparison = plan->comparisons->pdata[i];
            ck_assert(comparison->method.max_time > 0 || comparison->measure == quality_measure);
            seconds += comparison->method.max_time;
        }
    }
    ck_assert_double_eq_tol(seconds, 50, 1e-6);
}

START_TEST(the_replay_keeps_the_division_only_in_isolation)
{
    g_autoptr(Plan) plan = test_study_plan(&division_study, (struct request){0});
    int operators = 0;
    for (guint i = 0; i < plan->comparisons->len; i++) {
        const struct comparison *comparison = plan->comparisons->pdata[i];
        const struct variant_subject *baseline = subject_at(comparison, 0);
        if (!g_str_equal(baseline->variant.name, "%"))
            continue;
        operators++;
        ck_assert_int_eq(baseline->variant.rem,
                         baseline->job->workload->is_kernel ? REM_DIV : REM_CONST);
    }
    ck_assert_int_eq(operators, 2);
}

/* The jobs that come nearest to the limit. */
static const struct {
    const struct study *study;
    guint part;
} SHORTEST[] = {{&fusion_study, 0}, {&tables_study, 1}};

START_TEST(the_shortest_jobs_can_be_trusted)
{
    const struct request request = {.method = {.rounds = 1, .max_memory = UINT64_C(1) << 30}};
    g_autoptr(Plan) plan = test_study_plan(SHORTEST[_i].study, request);
    struct comparison *comparison = plan->comparisons->pdata[SHORTEST[_i].part];
    comparison->workspace = &(struct workspace){.scratch = test_folder(), .progress.terminal = -1};
    g_ptr_array_remove_index(comparison->subjects, 0); /* the candidate does less */
    g_autoptr(Run) run = run_new();
    ck_assert(comparison_run(comparison, run_add_experiment(run), NULL));
    ck_assert(result_has(trial_baseline(comparison->trial), FIGURE_CPU_MEDIAN));
    ck_assert_ptr_null(findings_find(run->warnings, &job_too_short));
}

static json_t *result_in(json_t *run, const char *trial, const char *variant)
{
    size_t i;
    json_t *result;
    json_array_foreach (json_at(run, "results"), i, result) {
        if (g_str_equal(text_at(result, "trial"), trial) &&
            g_str_equal(text_at(result, "variant"), variant))
            return result;
    }
    ck_abort_msg("no result for %s in %s", variant, trial);
}

START_TEST(pitfalls_runs_in_shards_that_merge_into_every_finding)
{
    g_auto(Process) first =
        run_lab("study", "pitfalls", "--rounds=2", "--shard=1/2", "--format=json");
    g_auto(Process) second =
        run_lab("study", "pitfalls", "--rounds=2", "--shard=2/2", "--format=json");
    ck_assert_msg(first.exit_code == 0 && second.exit_code == 0, "%s%s", first.err, second.err);
    g_autofree char *one = test_file("1.json", first.out), *two = test_file("2.json", second.out);
    json_auto_t *run = lab_json("report", two, one);
    static const struct finding_kind *const pitfalls[] = {
        &pitfall_mistake,    &pitfall_mistake,    &pitfall_mistake,
        &pitfall_one_sample, &pitfall_sequential, &pitfall_alignment,
        &pitfall_mistake,    &pitfall_neighbour,  &pitfall_tail};
    json_t *records = json_at(run, "experiments.0.finding_records");
    for (size_t i = 0; i < G_N_ELEMENTS(pitfalls); i++)
        ck_assert_str_eq(text_at(json_array_get(records, i), "kind"), pitfalls[i]->name);

    /* The careless loops are what they claim to be: the compiler has taken the hash out. */
    const double careful =
        number_at(result_in(run, "optimiser", "careful"), "code.multiplications");
    ck_assert_double_ge(careful, 2);
    ck_assert_double_eq(
        number_at(result_in(run, "optimiser", "result unused"), "code.multiplications"), 0);
    ck_assert_double_le(
        number_at(result_in(run, "optimiser", "constant key"), "code.multiplications"), 1);
    ck_assert_double_eq(number_at(result_in(run, "alignment", "offset 48"), "rounds"), 2);
}

START_TEST(studies_are_printed_once_each_in_the_order_given)
{
    /* This share holds only baselines. */
    g_auto(Process) lab = run_lab("study", "reserve", "fusion", "--once", "--shard=9/9");
    ck_assert_int_eq(lab.exit_code, 0);
    const char *reserve = strstr(lab.out, "reserve:"), *fusion = strstr(lab.out, "fusion:");
    ck_assert(reserve && fusion && reserve < fusion);
    ck_assert(!strstr(reserve + 1, "reserve:") && !strstr(fusion + 1, "fusion:"));
}

START_TEST(list_names_every_study)
{
    g_auto(Process) list = run_lab("list");
    for (const struct study *const *study = studies; *study; study++)
        assert_contains(list.out, (*study)->question);
}

static const struct {
    const char *command, *first, *second, *message;
} MISTAKES[] = {
    {"study", "divison", "fusion", "'divison' is not a study; choose from division"},
    {"study", "fusion", "fusion", "given twice"},
    {"study", "fusion", "--gens=5", "--gens"},
    {"noise", "--plant=5,5%", "--seed=1", "5 is given twice"},
    {"noise", "--plant=0", "--seed=1", "--plant: '0'"},
    {"noise", "--hash=mod,xor", "--seed=1", "one variant"},
    {"noise", "--ops=10", "--seed=1", "cannot be made 2% longer"},
    {"noise", "--once", "--seed=1", "--once"},
};

START_TEST(a_mistake_is_named_before_anything_is_timed)
{
    g_auto(Process) lab = run_lab(MISTAKES[_i].command, MISTAKES[_i].first, MISTAKES[_i].second);
    ck_assert_int_eq(lab.exit_code, 2);
    ck_assert_str_eq(lab.out, "");
    assert_contains(lab.err, MISTAKES[_i].message);
}

START_TEST(noise_plants_exactly_the_work_that_it_names)
{
    json_auto_t *run =
        lab_json("noise", "--plant=50,5", "--ops=2000", "--rounds=2", "--keys=random");
    static const struct {
        const char *variant;
        double hashes;
    } expected[] = {
        {"baseline", 2000}, {"itself", 2000}, {"5% more work", 2100}, {"50% more work", 3000}};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        json_t *result = json_array_get(json_at(run, "results"), i);
        ck_assert_str_eq(text_at(result, "variant"), expected[i].variant);
        ck_assert_double_eq(number_at(result, "counters.hash_calls"), expected[i].hashes);
    }
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, shards_measure_every_candidate_once, 0, count_of(studies));
    tcase_add_test(tests, max_time_is_shared_by_all_the_studies);
    tcase_add_test(tests, the_replay_keeps_the_division_only_in_isolation);
    if (test_runs_everything()) {
        tcase_add_loop_test(tests, the_shortest_jobs_can_be_trusted, 0, G_N_ELEMENTS(SHORTEST));
        tcase_add_test(tests, pitfalls_runs_in_shards_that_merge_into_every_finding);
    }
    tcase_add_test(tests, studies_are_printed_once_each_in_the_order_given);
    tcase_add_test(tests, list_names_every_study);
    tcase_add_loop_test(tests, a_mistake_is_named_before_anything_is_timed, 0,
                        G_N_ELEMENTS(MISTAKES));
    tcase_add_test(tests, noise_plants_exactly_the_work_that_it_names);
}
