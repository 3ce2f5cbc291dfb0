/* Causes come from what ran: executed counts, and the variants between two others. */
#include <math.h>

#include "jit/hashes/hash.h"
#include "lab/explain/explain.h"
#include "lab/measure/instructions/instructions.h"
#include "tests/support/builds.h"
#include "tests/support/invented.h"
#include "tests/support/process.h"

#define HASHES LAB_SOURCE_DIR "/tests/data/verdicts/hashes.c"

START_TEST(executed_calls_and_divisions_are_counted)
{
    json_auto_t *run = lab_json("micro", "--hash-call=pointer,direct", "--rem=div,reciprocal",
                                "--keys=sequential", "--ops=1000", "--rounds=1");
    static const double expected[4][3] = {
        {1000, 1000, 1000}, {1000, 1000, 0}, {1000, 0, 1000}, {1000, 0, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        json_t *counters = json_at(json_array_get(json_at(run, "results"), i), "counters");
        ck_assert_double_eq(number_at(counters, "calls"), expected[i][0]);
        ck_assert_double_eq(number_at(counters, "pointer_calls"), expected[i][1]);
        ck_assert_double_eq(number_at(counters, "divisions"), expected[i][2]);
    }
}

/* The verdicts are scripted, so that nothing hangs on the machine's speed. */
START_TEST(code_that_never_runs_is_not_blamed_and_instructions_are_counted)
{
    struct workspace workspace = {.scratch = test_folder(), .progress.terminal = -1};
    g_autoptr(GArray) sizes = g_array_set_size(g_array_new(false, true, sizeof(uint64_t)), 1);
    struct request request = {.sources = {.keys = KEYS_SEQUENTIAL, .operations = 1000},
                              .sizes = sizes,
                              .method.rounds = 1};
    ck_assert(matrix_parse(&request.matrix, AXIS(hash),
                           HASHES ":plain," HASHES ":with_assert," HASHES ":with_cold_division",
                           NULL));
    g_autoptr(Plan) plan =
        plan_from_request(&request, SPEC_JIT_ALONE,
                          (const struct workload *[]){&hash_workload, NULL}, &workspace, NULL);
    matrix_clear(&request.matrix);
    g_autoptr(Run) run = run_new();
    struct experiment *experiment = plan_measure(plan, run, NULL);
    const GPtrArray *results = ((const struct trial *)experiment->trials->pdata[0])->results;
    for (guint i = 0; i < results->len; i++) {
        struct result *result = results->pdata[i];
        result->figures[FIGURE_CPU_MEDIAN] = i == 0 ? 1e3 : 1e4;
        result->figures[FIGURE_RATIO] = i == 0 ? 1 : 10;
        result->verdict = i == 0 ? VERDICT_BASELINE : VERDICT_SLOWER;
    }
    ck_assert(explain_by_instructions(plan, experiment, NULL));
    explanations_add(experiment);
    const struct result *asserts = results->pdata[1], *divides = results->pdata[2];
    ck_assert(asserts->figures[FIGURE_DIRECT_CALLS] > 0 && divides->figures[FIGURE_DIVISIONS] > 0);
    for (guint i = 1; i < results->len; i++) {
        const char *explanation = ((const struct result *)results->pdata[i])->explanation;
        ck_assert_msg(!strstr(explanation, "call") && !strstr(explanation, "division"), "%s",
                      explanation);
        assert_contains(explanation,
                        callgrind_obstacle() ? "--instructions may" : " instructions against ");
    }
}

START_TEST(the_shares_multiply_to_the_ratio_and_survive_saving)
{
    g_auto(Process) measured =
        run_lab("micro", "--why", "--keys=sequential", "--ops=1000", "--rounds=2", "--format=json");
    g_autofree char *path = test_file("why.json", measured.out);
    json_auto_t *run = lab_json("report", path);
    json_t *share, *shares = json_at(run, "results.1.attribution");
    size_t index;
    double product = 1;
    json_array_foreach (shares, index, share)
        product *= number_at(share, "ratio");
    ck_assert_double_eq_tol(product, number_at(run, "results.1.ratio.estimate"), 1e-9);
    /* Neither equality nor the table's operations reach a kernel that only hashes. */
    ck_assert_uint_eq(json_array_size(shares), 2);
    ck_assert_str_eq(text_at(shares, "0.axis"), "hash-call");
    ck_assert_str_eq(text_at(shares, "1.axis"), "rem");
    g_auto(Process) page = run_lab("report", path, "--format=html");
    assert_contains(page.out, "chart attribution");
}

START_TEST(shares_keep_their_proportions_and_a_telling_order_is_named)
{
    g_autoptr(Run) run = run_new();
    struct experiment *experiment = run_add_experiment(run);
    struct trial *life = invented_trial(experiment, "life");
    invented_result(life, "old", 6400);
    struct result *new = invented_result(life, "new", 100);
    const struct share shares[] = {{"a", "the first", 0.5, {0.5, 0.5}},
                                   {"b", "the second", 0.25, {0.5, 0.125}},
                                   {"c", "the third", 1, {1, 1}}};
    shares_fit(g_array_append_vals(new->attribution, shares, 3), 1.0 / 64);
    findings_add(experiment);
    ck_assert_ptr_eq(finding_of(experiment, FINDING_ATTRIBUTION)->result, new);
    g_autofree char *text = findings_text(experiment);
    assert_contains(
        text, "16.0x from the second, 4.0x from the first and next to nothing from the third");
    assert_contains(text,
                    "matters: the second makes it 2.0x faster in one order and 8.0x faster in");
}

START_TEST(compiling_pays_back_only_against_a_baseline_that_needs_none)
{
    struct job job = {.work = 1000};
    g_autoptr(Run) run = run_new();
    struct trial *life = invented_trial(run_add_experiment(run), "life");
    invented_result(life, "old", 2000);
    struct variant_subject subject = {{invented_result(life, "new", 1000)}, test_variant(), &job};
    subject.subject.result->figures[FIGURE_COMPILE_NS] = 5000;
    struct variant other_hash = test_variant(), constant = test_variant(), generic = test_variant();
    other_hash.hash = &fib_hash;
    constant.rem = REM_LIMBS;
    variant_specialise(&generic, false);
    code_work_out_payback(&subject, &other_hash);
    code_work_out_payback(&subject, &constant);
    ck_assert(!result_has(subject.subject.result, FIGURE_PAYBACK));
    code_work_out_payback(&subject, &generic);
    ck_assert_double_eq_tol(subject.subject.result->figures[FIGURE_PAYBACK], 5000, 2);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, executed_calls_and_divisions_are_counted);
    tcase_add_test(tests, code_that_never_runs_is_not_blamed_and_instructions_are_counted);
    tcase_add_test(tests, the_shares_multiply_to_the_ratio_and_survive_saving);
    tcase_add_test(tests, shares_keep_their_proportions_and_a_telling_order_is_named);
    tcase_add_test(tests, compiling_pays_back_only_against_a_baseline_that_needs_none);
}
