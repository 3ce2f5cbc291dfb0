/* lab report, lab diff, --out, --fail-on and --shard, as a CI script sees them. */
#include <math.h>
#include <sys/resource.h>

#include "reports/finding.h"
#include "reports/findings/diff.h"
#include "reports/formats/format.h"
#include "tests/support/findings.h"
#include "tests/support/process.h"
#include "tests/support/runs.h"

static char *contents_of(const char *folder, const char *file)
{
    g_autofree char *path = g_build_filename(folder, file, NULL);
    char *text;
    ck_assert_msg(g_file_get_contents(path, &text, NULL, NULL), "%s is missing", path);
    return text;
}

static void expect(struct process process, int exit_code, const char *words)
{
    g_autofree char *said = g_strconcat(process.out, process.err, NULL);
    ck_assert_msg(process.exit_code == exit_code, "exit %d: %.2000s", process.exit_code,
                  process.err);
    assert_contains(said, words);
    process_clear(&process);
}

START_TEST(out_writes_every_format_and_report_gives_the_same_bytes)
{
    g_autofree char *parent = test_new_folder(),
                    *folder = g_build_filename(parent, "a b", "c", NULL);
    expect(run_lab("life", "--gens=30", "--spec=jit", "--once", "--out", folder), 0, "report.html");
    for (const struct format *const *format = formats; *format; format++) {
        if (!(*format)->file)
            continue;
        g_auto(Process) lab = run_lab("report", folder, "--format", (*format)->name);
        g_autofree char *written = contents_of(folder, (*format)->file);
        ck_assert_msg(g_str_equal(lab.out, written), "%s differs", (*format)->file);
    }
    expect(run_lab("report", folder, "--format=html"), 0, "chart picture");
    expect(run_lab("report", folder, "--fail-on=slower"), 1, "nothing to judge");
}

START_TEST(a_run_saved_with_schema_1_still_opens)
{
    const char *saved = LAB_SOURCE_DIR "/tests/data/run-schema-1.json";
    expect(run_lab("report", saved, "--format", formats[_i]->name), 0, "generic");
    expect(run_lab("diff", saved, saved, "--fail-on=changed"), 0, "no change (4 results compared");
}

START_TEST(a_bad_out_is_found_first_and_a_failed_write_spares_the_old_report)
{
    expect(run_lab("life", "--pattern=no-such-pattern", "--out=/dev/null/report"), 1,
           "cannot write in '/dev/null/report'");

    g_autoptr(Run) run = sample_run();
    g_autofree char *old = run_saved(run, "json"), *folder = test_new_folder();
    run->seed = 7;
    g_autofree char *new = run_saved(run, "json");
    expect(run_lab("report", old, "--out", folder), 0, "wrote");
    g_autofree char *before = contents_of(folder, "report.json");
    struct rlimit limit;
    getrlimit(RLIMIT_FSIZE, &limit);
    setrlimit(RLIMIT_FSIZE,
              &(struct rlimit){strlen(before), limit.rlim_max}); /* the page is larger */
    g_auto(Process) lab = run_lab("report", new, "--out", folder);
    setrlimit(RLIMIT_FSIZE, &limit);
    ck_assert_int_eq(lab.exit_code, 1);
    assert_contains(lab.err, "File too large");
    assert_contains(lab.out, "seed 7");
    g_autofree char *after = contents_of(folder, "report.json");
    ck_assert(g_str_equal(before, after));
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(listing));)
        ck_assert_int_ne(name[0], '.');
}

static const struct {
    const char *gate;
    enum status status;
    enum verdict verdict;
    int exit_code;
} GATES[] = {
    {"slower", STATUS_OK, VERDICT_SLOWER, 3},
    {"slower", STATUS_OK, VERDICT_FASTER, 0},
    {"slower", STATUS_OK, VERDICT_INCONCLUSIVE, 0},
    {"inconclusive", STATUS_OK, VERDICT_INCONCLUSIVE, 3},
    {"inconclusive", STATUS_OK, VERDICT_SAME, 0},
    {"slower", STATUS_PATHOLOGICAL, VERDICT_NONE, 3},
    {"slower", STATUS_FAILED, VERDICT_NONE, 1},
};

START_TEST(the_gate_decides_after_writing)
{
    g_autoptr(Run) run = sample_run();
    struct experiment *experiment = run->experiments->pdata[0];
    findings_clear(experiment->findings);
    g_ptr_array_set_size(experiment->trials, 1);
    struct result *last = sample_result(run, 0, 3);
    last->status = GATES[_i].status;
    last->verdict = GATES[_i].verdict;
    last->texts[TEXT_PROBLEM] = g_strdup("a reason");
    g_autofree char *path = run_saved(run, "json"), *folder = test_new_folder();
    expect(run_lab("report", path, "--fail-on", GATES[_i].gate, "--out", folder),
           GATES[_i].exit_code, "wrote");
}

START_TEST(the_gate_fails_when_a_candidate_was_never_compared)
{
    expect(run_lab("micro", "--kernel=table", "--spec=jit", "--hash=null,fib", "--gens=60",
                   "--ops=5000", "--max-probes=100000", "--rounds=6", "--fail-on=slower"),
           1, "nothing to judge");
}

static const struct {
    const char *from, *to, *words;
} DAMAGE[] = {
    {"\"schema\": 1", "\"schema\": 2", "use a newer lab"},
    {"\"schema\": 1", "\"schema\": \"1\"", "not an integer"},
    {"\"schema\"", "\"context\"", "no 'schema'"},
    {"{\n \"schema\"", "<html>", "not JSON"},
    {" ]\n}\n", "", "cut short"},
    {"\"status\": \"ok\"", "\"status\": \"odd\"", "results[0]: 'odd' is not a status"},
    {"\"status\": \"ok\"", "\"status\": \"failed\"", "no problem is given"},
    {"\"experiment\": 0", "\"experiment\": -1", "no trial 'hash'"},
    {"\"rounds\": 12", "\"rounds\": []", "'rounds' is not a number"},
    {"\"mod swiss\",\n   \"axes\"", "\"mod linear\",\n   \"axes\"", "twice"},
    {"\"kind\"", "\"sort\"", "finding_records[0]: "},
    {"\"warnings\": []", "\"warnings\": [\"added\"]", "one record for each of the 'warnings'"},
    {"\"results\": [", "\"results\": [], \"other\": [", "has no results"},
    {"\"machine\"", "\"shard\": {\"index\": 3, \"of\": 2}, \"machine\"", "'shard' is not"},
};

START_TEST(a_damaged_file_is_named_with_its_fault)
{
    g_autoptr(Run) run = sample_run();
    g_autofree char *json = run_rendered(run, "json");
    g_autoptr(GString) text = g_string_new(json);
    ck_assert_uint_eq(g_string_replace(text, DAMAGE[_i].from, DAMAGE[_i].to, 1), 1);
    g_autofree char *path = test_file("damaged.json", text->str);
    struct process lab = run_lab("report", path);
    assert_contains(lab.err, path);
    expect(lab, 1, DAMAGE[_i].words);
}

START_TEST(a_file_that_an_editor_saved_again_reads_the_same)
{
    g_autoptr(Run) run = sample_run();
    g_autofree char *json = run_rendered(run, "json"), *path = test_file("edited.json", "");
    g_autoptr(GString) text = g_string_prepend(g_string_new(json), "\xef\xbb\xbf");
    g_string_replace(text, "\n", "\r\n", 0);
    gsize length;
    g_autofree char *bytes =
        g_convert(text->str, -1, _i ? "UTF-16LE" : "UTF-8", "UTF-8", NULL, &length, NULL);
    ck_assert(g_file_set_contents(path, bytes, (gssize)length, NULL));
    g_auto(Process) lab = run_lab("report", path, "--format=json");
    ck_assert(g_str_equal(lab.out, json));
}

#define SMALL_MATRIX \
    "micro", "--spec=jit", "--hash=mod,fib,xor,murmur3", "--keys=sequential", "--ops=64", "--once"

START_TEST(merged_shards_hold_the_variants_of_the_whole_run)
{
    g_autofree char *first = test_new_folder(), *second = test_new_folder();
    expect(run_lab(SMALL_MATRIX, "--shard=1/2", "--out", first), 0, "murmur3");
    expect(run_lab(SMALL_MATRIX, "--out", second, "--shard", "2/2"), 0, "xor");
    json_auto_t *whole = lab_json(SMALL_MATRIX), *merged = lab_json("report", second, first);
    ck_assert_uint_eq(json_array_size(json_at(merged, "results")), 4);
    size_t i;
    json_t *result;
    json_array_foreach (json_at(merged, "results"), i, result) {
        json_t *twin = json_array_get(json_at(whole, "results"), i);
        ck_assert_str_eq(text_at(result, "variant"), text_at(twin, "variant"));
        ck_assert_str_eq(text_at(result, "digest"), text_at(twin, "digest"));
    }
    ck_assert_ptr_null(json_at(merged, "shard"));
    expect(run_lab(SMALL_MATRIX, "--shard=3/2"), 2, "'3/2' is not K/N");
}

/* Shard K of 3 holds candidate K. */
static struct run *sample_shard(uint32_t shard)
{
    struct run *run = sample_run();
    run->shard = shard;
    run->shards = 3;
    findings_clear(((struct experiment *)run->experiments->pdata[0])->findings);
    for (guint trial = 0; trial < 4; trial++)
        for (guint i = 3; i > 0; i--)
            if (i != shard)
                g_ptr_array_remove_index(sample_trial(run, trial)->results, i);
    return run;
}

START_TEST(merging_concludes_again_and_refuses_what_does_not_fit)
{
    g_autoptr(Run) first = sample_shard(1), second = sample_shard(2), third = sample_shard(3);
    g_autofree char *one = run_saved(first, "json"), *two = run_saved(second, "json"),
                    *three = run_saved(third, "json");
    g_autoptr(Run) whole = sample_run();
    g_autofree char *all = run_saved(whole, "json");
    json_auto_t *merged = lab_json("report", three, one, two), *expected = lab_json("report", all);
    ck_assert(json_equal(json_at(merged, "experiments.0.findings"),
                         json_at(expected, "experiments.0.findings")));
    ck_assert(json_equal(json_at(merged, "transfer"), json_at(expected, "transfer")));

    expect(run_lab("report", two), 1, "shards 1/3, 3/3 are missing");
    expect(run_lab("report", one, three, "--partial"), 0, "shard 2/3 is missing");
    expect(run_lab("report", one, two, two), 1, "overlap");
    expect(run_lab("report", all, one), 1, "is a whole run");
    sample_result(third, 0, 0)->texts[TEXT_DIGEST][0] = 'f';
    g_autofree char *other_inputs = run_saved(third, "json");
    expect(run_lab("report", one, two, other_inputs), 1, "other inputs");
    sentences_add(third->command, "--gens=5");
    g_autofree char *other_flags = run_saved(third, "json");
    expect(run_lab("report", one, two, other_flags), 1, "--gens=5");
}

static const struct {
    enum figure first, last;
    double factor;
    int exit_code;
    const char *words;
} CHANGES[] = {
    {FIGURE_CPU_MEDIAN, FIGURE_NS_PER_UNIT, 10, 0, "no change"},
    {FIGURE_RATIO, FIGURE_RATIO_HIGH, 1.2, 3, "slower   hash: mod swiss: ratio was 0.50"},
    {FIGURE_RATIO, FIGURE_RATIO_HIGH, 1.03, 0, "no change"},
    {FIGURE_RATIO, FIGURE_RATIO_HIGH, 0.5, 0, "1 faster"},
    {FIGURE_RATIO, FIGURE_RATIO, 1.2, 0, "no change"}, /* the intervals still meet */
    {FIGURE_INSTRUCTIONS, FIGURE_INSTRUCTIONS, 1.1, 3,
     "counters.instructions was 50,000, is 55,000"},
    {FIGURE_INSTRUCTIONS, FIGURE_INSTRUCTIONS, NAN, 0, "no change"},
    {FIGURE_PROBES, FIGURE_PROBES, 1.01, 0, "1 changed"},
    {FIGURE_TABLE_BYTES, FIGURE_TABLE_BYTES, 2, 0, "1 changed"},
};

START_TEST(diff_judges_ratios_and_counts_but_never_times)
{
    g_autoptr(Run) run = sample_run();
    g_autofree char *old = run_saved(run, "json");
    for (enum figure figure = CHANGES[_i].first; figure <= CHANGES[_i].last; figure++)
        sample_result(run, 0, 1)->figures[figure] *= CHANGES[_i].factor;
    g_autofree char *new = run_saved(run, "json");
    expect(run_lab("diff", old, new, "--fail-on=slower"), CHANGES[_i].exit_code, CHANGES[_i].words);
    expect(run_lab("diff", old, new, "--fail-on=slower", "--threshold=25%"), 0, "threshold 25%");
    json_auto_t *diff = lab_json("diff", old, new);
    ck_assert_int_eq(record_at(diff, "warning_records", &diff_figure_absent) != NULL,
                     isnan(CHANGES[_i].factor) != 0);
}

START_TEST(diff_names_what_came_went_or_cannot_be_compared)
{
    g_autoptr(Run) run = sample_run();
    g_autofree char *old = run_saved(run, "json");
    sample_result(run, 0, 1)->variant[0] = 'n';
    sample_result(run, 0, 2)->texts[TEXT_DIGEST][0] = 'f';
    ((struct pair *)sample_result(run, 1, 2)->axes->pdata[0])->value[0] = 'r';
    sample_trial(run, 3)->title[0] = '2';
    ((struct pair *)run->machine->pdata[0])->value[0] = 'H';
    g_autofree char *new = run_saved(run, "json");
    json_auto_t *diff = lab_json("diff", old, new);
    ck_assert_double_eq(number_at(diff, "compared"), 11);
    ck_assert_str_eq(text_at(diff, "changes.0.measure"), "digest");
    ck_assert_str_eq(text_at(diff, "changes.1.measure"), "axes.hash");
    assert_contains(
        text_at(required_record_at(diff, "warning_records", &diff_setups_differ), "difference"),
        "cpu: Some CPU, then Home CPU");
    ck_assert_str_eq(
        text_at(required_record_at(diff, "warning_records", &diff_inputs_differ), "place"), "life");
    expect(run_lab("diff", old, new, "--format=markdown"), 0, "| added | hash | nod swiss |");
    expect(run_lab("diff", old, new, "--fail-on=changed"), 3, "removed  hash: mod swiss");
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_gate_fails_when_a_candidate_was_never_compared);
    tcase_add_test(tests, out_writes_every_format_and_report_gives_the_same_bytes);
    tcase_add_loop_test(tests, a_run_saved_with_schema_1_still_opens, 0, count_of(formats));
    tcase_add_test(tests, a_bad_out_is_found_first_and_a_failed_write_spares_the_old_report);
    tcase_add_loop_test(tests, the_gate_decides_after_writing, 0, G_N_ELEMENTS(GATES));
    tcase_add_loop_test(tests, a_damaged_file_is_named_with_its_fault, 0, G_N_ELEMENTS(DAMAGE));
    tcase_add_loop_test(tests, a_file_that_an_editor_saved_again_reads_the_same, 0, 2);
    tcase_add_test(tests, merged_shards_hold_the_variants_of_the_whole_run);
    tcase_add_test(tests, merging_concludes_again_and_refuses_what_does_not_fit);
    tcase_add_loop_test(tests, diff_judges_ratios_and_counts_but_never_times, 0,
                        G_N_ELEMENTS(CHANGES));
    tcase_add_test(tests, diff_names_what_came_went_or_cannot_be_compared);
}
