/* Findings keep their fields, in memory and in a saved run, whatever their kind. */
#include <math.h>

#include "reports/finding_kind.h"
#include "tests/support/findings.h"
#include "tests/support/runs.h"

enum colour { RED, GREEN };
static const char *const colour_names[] = {[RED] = "red", [GREEN] = "green"};

struct every_field {
    bool truth;
    uint64_t count;
    double number;
    struct ratio ratio;
    const char *text;
    const GPtrArray *texts;
    enum colour colour;
    const struct trial *trial;
    const struct result *result;
};

FINDING_KIND(every_field, FIELD(truth), FIELD(count), FIELD(number), FIELD(ratio), FIELD(text),
             FIELD(texts), ENUM_FIELD(colour, colour_names), FIELD(trial), FIELD(result))
{
    return g_strdup_printf("It says %s.", it->text ? it->text : "nothing");
}

PLAIN_FINDING_KIND(no_field, "It is plain.");

static void assert_json(json_t *actual, const char *expected)
{
    json_auto_t *wanted = json_loads(expected, 0, NULL);
    g_autofree char *text = json_dumps(actual, 0);
    ck_assert_msg(json_equal(actual, wanted), "%s", text);
}

/* Its texts are gone by the time that anyone reads it. */
static struct finding *add_full_record(const struct run *run, struct findings *findings)
{
    g_autofree char *text = g_strdup("caf\xe9");
    g_autoptr(GPtrArray) texts = texts_new();
    sentences_add(texts, "one");
    return FINDING_ADD(findings, every_field, true, (UINT64_C(1) << 53) + 1, 0.1, {0.5, 0.25, NAN},
                       text, texts, GREEN, sample_trial(run, 0), sample_result(run, 3, 1));
}

START_TEST(a_record_keeps_a_copy_of_each_field)
{
    g_autoptr(Run) run = sample_run();
    ck_assert_str_eq(add_full_record(run, run->warnings)->sentence, "It says caf\uFFFD.");
    assert_json(fields_of(run->warnings, &every_field),
                "{\"truth\": true, \"count\": 9007199254740993, \"number\": 0.1,"
                " \"ratio\": {\"estimate\": 0.5, \"low\": 0.25}, \"text\": \"caf\uFFFD\","
                " \"texts\": [\"one\"], \"colour\": \"green\", \"trial\": \"hash\","
                " \"result\": {\"trial\": \"life\", \"variant\": \"mod swiss\"}}");
}

START_TEST(a_field_without_a_value_is_left_out)
{
    g_autoptr(Findings) findings = findings_new();
    FINDING_ADD(findings, every_field, .number = NAN, .ratio = {NAN, NAN, NAN});
    assert_json(fields_of(findings, &every_field),
                "{\"truth\": false, \"count\": 0, \"ratio\": {}, \"colour\": \"red\"}");
}

START_TEST(a_list_says_nothing_twice_and_ends_with_its_commands)
{
    g_autoptr(Run) run = run_new();
    const struct experiment *experiment = run_add_experiment(run);
    FINDING_ADD(experiment->findings, command_to_run, "first command");
    finding_add(experiment->findings, &no_field, NULL);
    FINDING_ADD(experiment->findings, command_to_run, "second command");
    FINDING_ADD(experiment->findings, every_field, .text = "more");
    finding_add(experiment->findings, &no_field, NULL);
    g_autofree char *text = findings_text(experiment);
    ck_assert_str_eq(text, "It is plain.\nIt says more.\nfirst command\nsecond command\n");
}

/* lab itself has never heard of these kinds. */
START_TEST(lab_reports_a_saved_run_with_the_same_bytes)
{
    g_autoptr(Run) run = sample_run();
    const struct experiment *experiment = run->experiments->pdata[0];
    add_full_record(run, run->warnings);
    add_full_record(run, experiment->findings)->is_detail = true;
    add_full_record(run, sample_result(run, 0, 1)->notes);
    finding_add(experiment->notes, &no_field, NULL);
    FINDING_ADD(experiment->findings, command_to_run, "git apply faster.patch");
    g_autofree char *path = run_saved(run, "json");
    static const char *const names[] = {"json", "text", "markdown", "html"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *original = run_rendered(run, names[i]);
        g_auto(Process) again = run_lab("report", path, "--format", names[i]);
        ck_assert_msg(g_str_equal(again.out, original), "%s differs", names[i]);
    }
    json_auto_t *saved = lab_json("report", path);
    ck_assert_str_eq(text_at(saved, "warnings.0"), "It says caf\uFFFD.");
    json_t *record = required_record_at(saved, "experiments.0.finding_records", &every_field);
    ck_assert(json_is_true(json_at(record, "detail")));
    ck_assert_str_eq(text_at(record, "result.variant"), "mod swiss");
}

START_TEST(the_best_result_is_the_fastest_that_qualifies)
{
    g_autoptr(Run) run = sample_run();
    const struct trial *trial = sample_trial(run, 0);
    ck_assert_ptr_eq(trial_best(trial, result_is_faster), sample_result(run, 0, 1));
    result_stop(sample_result(run, 0, 1), STATUS_FAILED, "wrong");
    result_stop(sample_result(run, 0, 2), STATUS_FAILED, "wrong");
    ck_assert_ptr_null(trial_best(trial, result_is_faster));
    ck_assert_ptr_eq(trial_best(trial, result_is_candidate), sample_result(run, 0, 3));
    ck_assert_ptr_eq(trial_best(trial, NULL), trial_baseline(trial));
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_record_keeps_a_copy_of_each_field);
    tcase_add_test(tests, a_field_without_a_value_is_left_out);
    tcase_add_test(tests, a_list_says_nothing_twice_and_ends_with_its_commands);
    tcase_add_test(tests, lab_reports_a_saved_run_with_the_same_bytes);
    tcase_add_test(tests, the_best_result_is_the_fastest_that_qualifies);
}
