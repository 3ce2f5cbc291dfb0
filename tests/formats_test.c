/* Every format, read by the programs that it is for. */
#include <math.h>
#include <unistd.h>

#include "lab/measure/comparison.h"
#include "life/cells.h"
#include "reports/findings/measuring.h"
#include "reports/formats/format.h"
#include "reports/saved/saved.h"
#include "tests/support/process.h"
#include "tests/support/runs.h"

#define run_tool(...) run_program((const char *const[]){__VA_ARGS__, NULL}, NULL)

static const char *const CHARTS[] = {"slope",  "sizes",       "heat-map", "ratios",
                                     "probes", "generations", "picture"};

START_TEST(a_saved_run_renders_as_it_did_before_saving)
{
    g_autoptr(Run) run = sample_run();
    sample_make_hostile(run);
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        sample_result(run, 1, 2)->figures[figure] = 999.5 + figure / 3.0;
    g_autofree char *json = run_rendered(run, "json");
    g_autoptr(GError) error = NULL;
    g_autoptr(Run) read = saved_parse(json, strlen(json), &error);
    assert_no_error(error);
    g_autofree char *before = run_rendered(run, formats[_i]->name),
                    *after = run_rendered(read, formats[_i]->name);
    ck_assert(g_str_equal(before, after));
    ck_assert_ptr_null(strpbrk(after, "\033\001"));
}

START_TEST(charts_hold_only_finite_places_whatever_the_numbers)
{
    static const double extremes[] = {0, -1, 1e-320, 1e-29, 1e29, 1e308, NAN};
    g_autoptr(Run) run = sample_run();
    for (guint trial = 0; trial < 4; trial++) {
        struct result *result = sample_result(run, trial, trial);
        for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
            result->figures[figure] = extremes[_i];
        for (enum series series = 0; series < SERIES_COUNT; series++)
            series_add(result, series, extremes[_i]);
    }
    g_autofree char *page = run_rendered(run, "html");
    assert_contains(page, "chart slope");
    ck_assert(!g_regex_match_simple("[\" ,M]-?(nan|inf)\\b", page, 0, 0));
}

START_TEST(the_slope_follows_a_variant_that_was_stopped)
{
    g_autoptr(Run) run = sample_run();
    sample_result(run, 3, 1)->status = STATUS_PATHOLOGICAL;
    g_autofree char *page = run_rendered(run, "html");
    *strstr(page, "</svg>") = '\0';
    assert_contains(page, ">stopped</text>");
}

START_TEST(only_charts_with_data_are_drawn)
{
    g_autoptr(Run) run = sample_run();
    struct experiment *experiment = run->experiments->pdata[0];
    findings_clear(experiment->findings);
    g_ptr_array_set_size(experiment->trials, 1);
    for (guint i = 0; i < 4; i++) {
        struct result *result = sample_result(run, 0, i);
        result->verdict = VERDICT_NONE;
        for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
            result->figures[figure] = figure == FIGURE_QUALITY_OCCUPIED ? 1234 : NAN;
        for (enum series series = 0; series < SERIES_COUNT; series++)
            g_array_set_size(result->series[series], 0);
    }
    g_autofree char *page = run_rendered(run, "html"), *markdown = run_rendered(run, "markdown");
    assert_contains(page, "chart bars");
    ck_assert_ptr_eq(strstr(page, "<svg"), g_strrstr(page, "<svg"));
    assert_contains(markdown, "| variant | slots used |\n|---|--:|\n| mod linear | 1,234 |");
}

START_TEST(each_chart_is_an_svg_file_of_its_own)
{
    g_autoptr(Run) run = sample_run();
    sample_make_hostile(run);
    g_autofree char *page = run_rendered(run, "html");
    g_autofree char *opening = g_strdup_printf("<svg class=\"chart %s\"", CHARTS[_i]);
    assert_contains(page, opening);
    char *chart = strstr(page, opening);
    strstr(chart, "</svg>")[strlen("</svg>")] = '\0';
    g_autofree char *path = test_file("chart.svg", chart);
    g_auto(Process) xmllint = run_tool("xmllint", "--xpath", "namespace-uri(/*)", path);
    assert_contains(xmllint.out, "http://www.w3.org/2000/svg");
}

static struct process browse(const char *page)
{
    g_autofree char *path = test_file("report.html", page), *folder = test_new_folder();
    g_autofree char *profile = g_strconcat("--user-data-dir=", folder, NULL);
    return run_tool("chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run",
                    "--disable-background-networking", "--disable-component-update",
                    "--disable-sync", "--disable-dev-shm-usage",
                    "--host-resolver-rules=MAP * ~NOTFOUND", "--enable-logging=stderr", profile,
                    "--dump-dom", path, geteuid() == 0 ? "--no-sandbox" : NULL);
}

/* The page's policy forbids every request and script, and the browser logs each one it refuses. */
START_TEST(a_browser_finds_the_charts_with_no_error_and_no_request)
{
    g_autoptr(Run) run = sample_run();
    sample_make_hostile(run);
    g_autofree char *page = run_rendered(run, "html");
    g_auto(Process) browser = browse(page);
    ck_assert_int_eq(browser.exit_code, 0);
    ck_assert_msg(!strstr(browser.err, ":CONSOLE"), "%.2000s", browser.err);
    for (size_t i = 0; i < G_N_ELEMENTS(CHARTS); i++) {
        g_autofree char *opening = g_strdup_printf("<svg class=\"chart %s\"", CHARTS[i]);
        assert_contains(browser.out, opening);
    }
    assert_contains(browser.out, "<li>=&lt;script&gt;\"x\"&lt;/script&gt;");
    assert_contains(browser.out, "<mark>    return 1;</mark>");

    g_autofree char *needy = g_strconcat(page, "<img src=\"missing.png\">", NULL);
    g_auto(Process) control = browse(needy);
    assert_contains(control.err, ":CONSOLE");
}

START_TEST(junit_tells_slower_from_wrong_and_undecided)
{
    g_autoptr(Run) run = sample_run();
    sample_make_hostile(run);
    sample_result(run, 0, 3)->status = STATUS_FAILED;
    sample_result(run, 0, 2)->verdict = VERDICT_INCONCLUSIVE;
    g_autofree char *path = run_saved(run, "junit");
    const char *query = "concat(count(//testcase), ' ', count(//failure), '=', /*/@failures, ' ', "
                        "count(//error), ' ', count(//skipped), ' ', //testsuite[4]//failure)";
    g_auto(Process) xmllint = run_tool("xmllint", "--xpath", query, path);
    assert_contains(xmllint.out, "16 3=3 1 1 2.0x slower against mod linear: ratio 2.00");
}

START_TEST(google_benchmarks_own_tool_finds_the_ratio)
{
    g_autoptr(Run) run = sample_run();
    g_autofree char *path = run_saved(run, "gbench");
    /* SciPy serves only its statistics, and Debian's cannot be installed beside Boost 1.81. */
    const char *without_scipy =
        "import numpy, runpy, sys, types\n"
        "sys.modules['scipy.stats'] = types.SimpleNamespace(\n"
        "    gmean=lambda x: numpy.exp(numpy.log(x).mean(0)), mannwhitneyu=None)\n"
        "sys.path.insert(0, '/usr/share/benchmark')\n"
        "runpy.run_path('/usr/share/benchmark/compare.py', run_name='__main__')";
    g_auto(Process) compare =
        run_tool("/usr/bin/python3", "-c", without_scipy, "--no-color", "--no-utest", "filters",
                 path, "hash/mod linear", "hash/mod swiss");
    ck_assert_msg(compare.exit_code == 0, "%s", compare.err);
    assert_contains(compare.out, "-0.500");

    sample_result(run, 0, 1)->figures[FIGURE_WALL_MEDIAN] = 9e9;
    g_autofree char *text = run_rendered(run, "gbench-medians");
    json_auto_t *medians = json_loads(text, 0, NULL);
    ck_assert_uint_eq(json_array_size(json_at(medians, "benchmarks")), 16);
    ck_assert_str_eq(text_at(medians, "benchmarks.1.name"), "hash/mod swiss");
    ck_assert_double_eq_tol(number_at(medians, "benchmarks.1.cpu_time"), 5e5, 1);
    ck_assert_double_eq_tol(number_at(medians, "benchmarks.1.real_time"), 5e5, 1);
}

START_TEST(csv_keeps_its_shape_and_holds_no_formula)
{
    g_autoptr(Run) run = sample_run();
    sample_make_hostile(run);
    g_autofree char *path = run_saved(run, "csv");
    g_auto(Process) python =
        run_tool("/usr/bin/python3", "-c",
                 "import csv, sys\n"
                 "rows = list(csv.DictReader(open(sys.argv[1], newline='', encoding='utf-8')))\n"
                 "formulas = [c for row in rows for c in row.values() if c.startswith('=')]\n"
                 "print(len(rows), len(formulas), rows[1]['cpu_ns.median'], rows[1]['axes.table'], "
                 "rows[3]['variant'])",
                 path);
    assert_contains(python.out, "16 0 500000 swiss '=<script>\"x\"</script>");
}

START_TEST(markdown_leads_with_the_verdict_and_keeps_text_as_text)
{
    g_autoptr(Run) run = sample_run();
    sample_make_hostile(run);
    g_autofree char *text = run_rendered(run, "markdown");
    ck_assert(g_str_has_prefix(text, "## lab: 4 slower, 4 faster, 4 same\n"));
    assert_contains(text, "| \\=\\<script\\>\"x\"\\</script\\>\\]\\]\\>\\|\\[a\\](b),");
    ck_assert(!g_regex_match_simple("^(?!    ).*<script>|^# ", text, G_REGEX_MULTILINE, 0));

    for (guint i = 0; i < 1100; i++) {
        g_autofree char *text = text_new("%01000u", i);
        FINDING_ADD(sample_result(run, 0, 1)->notes, own_hash_untimed, text);
    }
    g_autofree char *long_text = run_rendered(run, "markdown");
    ck_assert_uint_lt(strlen(long_text), 1 << 20);
    assert_contains(long_text, "does not fit");
}

START_TEST(a_picture_shows_a_small_pattern_whole_and_crops_a_stray)
{
    g_autoptr(GArray) cells = cells_new();
    for (int32_t x = -20; x < 20; x++)
        cells_add(cells, cell_at(x, x < 0 ? -1 : 0));
    if (_i)
        cells_add(cells, cell_at(INT32_MAX, INT32_MAX));
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(g_free);
    picture_draw(rows, cells);
    ck_assert_uint_le(rows->len, 3);
    ck_assert_str_eq(rows->pdata[0], "99999999999999999999");
    ck_assert_str_eq(rows->pdata[1], "                    99999999999999999999");
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_saved_run_renders_as_it_did_before_saving, 0, count_of(formats));
    tcase_add_loop_test(tests, charts_hold_only_finite_places_whatever_the_numbers, 0, 7);
    tcase_add_test(tests, the_slope_follows_a_variant_that_was_stopped);
    tcase_add_test(tests, only_charts_with_data_are_drawn);
    tcase_add_loop_test(tests, each_chart_is_an_svg_file_of_its_own, 0, G_N_ELEMENTS(CHARTS));
    if (g_getenv("LAB_TEST_BROWSER")) /* as .ci/run sets it */
        tcase_add_test(tests, a_browser_finds_the_charts_with_no_error_and_no_request);
    tcase_add_test(tests, junit_tells_slower_from_wrong_and_undecided);
    tcase_add_test(tests, google_benchmarks_own_tool_finds_the_ratio);
    tcase_add_test(tests, csv_keeps_its_shape_and_holds_no_formula);
    tcase_add_test(tests, markdown_leads_with_the_verdict_and_keeps_text_as_text);
    tcase_add_loop_test(tests, a_picture_shows_a_small_pattern_whole_and_crops_a_stray, 0, 2);
}
