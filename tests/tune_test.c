/* `lab tune` from end to end. Each run compiles a peer several times, so there are few. */
#include "lab/tune/tune.h"
#include "tests/support/invented.h"
#include "tests/support/shell.h"

/* Stands in front of the walkthrough's commands, and makes those that measure cheap. */
static const char SMALLER_RUNS[] =
    "set -eo pipefail; LAB='" LAB_SOURCE_DIR "'\n"
    "lab() { case $1 in\n"
    "  tune) command lab tune --with=boost --rounds=2 --threshold=30 --out=report \"${@:2}\";;\n"
    "  pick) command lab \"$@\" --table=swiss --index=fib --load=0.5 --rounds=6 --max-time=600;;\n"
    "  record) command lab record --once \"${@:2}\";;\n"
    "  time) command lab \"$@\" --rounds=2;;\n"
    "  *) command lab \"$@\";;\n"
    "esac; }\n";

/* Other results come before it, as many as there were busy sites. */
static json_t *swapped_program(json_t *run)
{
    size_t i;
    json_t *result;
    json_array_foreach (json_at(run, "results"), i, result)
        if (g_str_equal(text_at(result, "workload"), "program") &&
            g_str_equal(text_at(result, "variant"), "boost"))
            return result;
    ck_abort_msg("the program was not built with Boost's map");
    return NULL;
}

START_TEST(the_walkthrough_runs_as_written)
{
    g_autofree char *page = NULL, *folder = test_new_folder();
    ck_assert(g_file_get_contents(LAB_SOURCE_DIR "/docs/walkthrough.md", &page, NULL, NULL));
    g_autoptr(GString) script = g_string_new(SMALLER_RUNS);
    g_auto(GStrv) pieces = g_strsplit(page, "```", -1);
    for (char **piece = pieces; *piece; piece++)
        if (g_str_has_prefix(*piece, "sh\n"))
            g_string_append(script, *piece + strlen("sh\n"));
    g_auto(Process) shell = run_shell(folder, script->str);
    ck_assert_msg(shell.exit_code == 0, "%s", shell.err);
    assert_contains(shell.out, "site 2: std::unordered_map<std::string, unsigned int>");
    assert_contains(shell.out, "Winner: ");
    ck_assert(!strstr(shell.out, "output differs"));

    json_auto_t *run = json_output(run_shell(folder, "cat report/report.json"));
    const char *const workloads[] = {"table", "replay", "program"};
    for (size_t i = 0; i < G_N_ELEMENTS(workloads); i++)
        ck_assert_str_eq(
            text_at(json_array_get(json_at(run, "experiments.0.trials"), i), "workload"),
            workloads[i]);
    ck_assert_str_eq(text_at(swapped_program(run), "status"), "ok");
}

static const struct {
    const char *fault, *flags, *reported;
    bool is_sound;
} FAULTS[] = {
    {"order", "", "changes the program's output", false},
    {"reference", "", "heap-use-after-free", false},
    {"overflow", "-DUSES_BOOST", "may have as it is: heap-buffer-overflow", true},
};

START_TEST(only_a_sound_swap_is_recommended)
{
    g_autofree char *folder = test_new_folder();
    g_autofree char *script = g_strdup_printf(
        "cp '" LAB_SOURCE_DIR "/tests/data/programs/collisions.cc' .; "
        "echo 'project(app CXX)\nadd_executable(app collisions.cc)' > CMakeLists.txt; "
        "{ cmake -B out -DCMAKE_CXX_FLAGS=%s; make -C out; } >&2; lab tune --with=boost "
        "--format=json --build='make -C "
        "out' -- out/app %s",
        FAULTS[_i].flags, FAULTS[_i].fault);
    json_auto_t *run = json_output(run_shell(folder, script));
    g_autofree char *findings = json_dumps(json_at(run, "experiments.0.findings"), 0);
    g_autofree char *all = json_dumps(run, 0);
    assert_contains(all, FAULTS[_i].reported);
    ck_assert_str_eq(text_at(swapped_program(run), "status"),
                     FAULTS[_i].is_sound ? "ok" : "failed");
    ck_assert_int_eq(strstr(findings, "boost::unordered_flat_map") != NULL, FAULTS[_i].is_sound);
    ck_assert_int_eq(strstr(findings, "boost was rejected") == NULL, FAULTS[_i].is_sound);
    ck_assert(FAULTS[_i].is_sound || !strstr(findings, "lab export"));
}

START_TEST(a_table_that_led_without_a_verdict_is_named)
{
    g_autoptr(Run) run = run_new();
    struct experiment *experiment = run_add_experiment(run);
    struct trial *trial = invented_trial(experiment, "replay");
    const struct trace_site site = {(char[]){"map"}, "std", .value_size = 8, .share = 0.5};
    struct program_subject baseline = {.subject.result = invented_result(trial, "std", 1000)};
    struct tune tune = {
        .experiment = experiment, .baseline = &baseline, .replayed = {{&site, 1, trial}}};
    struct program_subject programs[REPLACEMENTS] = {0};
    const double times[REPLACEMENTS] = {800, 950, 890};
    for (size_t i = 0; i < REPLACEMENTS; i++) {
        programs[i].subject.result = invented_result(trial, replacements[i].peer, times[i]);
        tune.swaps[i] = (struct swap){&replacements[i], {tune.replayed}, &programs[i]};
    }
    programs[0].subject.result->verdict = VERDICT_INCONCLUSIVE;
    programs[1].subject.result->verdict = VERDICT_INCONCLUSIVE;
    tune.best = &tune.swaps[2];
    tune_advise(&tune);
    g_autofree char *advice = findings_text(experiment);
    assert_contains(advice, "With boost::unordered_map the program is 1.12x faster");
    assert_contains(advice, "boost may be better: it looked 1.25x faster");
    ck_assert(!strstr(advice, "abseil"));
}

static const char *const MISTAKES[][2] = {
    {"lab tune --build=make", "no program is given"},
    {"lab tune --build=false -- true", "the build of the program as it is failed"},
    {"lab tune --build=true -- false", "the program failed with exit code 1"},
    {"lab tune --build=true -- true", "no map that lab can see"},
};

START_TEST(a_mistake_is_named)
{
    assert_shell(MISTAKES[_i][0], _i == 0 ? 2 : 1, MISTAKES[_i][1]);
}

START_TEST(idle_maps_are_left_and_a_varying_output_is_named)
{
    g_autofree char *folder = test_new_folder();
    g_auto(Process) shell = run_shell(
        folder, "gcc '" LAB_SOURCE_DIR
                "/tests/data/programs/tables.c' $(pkg-config --cflags --libs glib-2.0) -o app; "
                "lab tune --threshold=90 -- sh -c './app; seq 3000000; date +%N'");
    ck_assert_int_eq(shell.exit_code, 0);
    assert_contains(shell.out, "of this run; leave them.");
    assert_contains(shell.err, "output differs from itself");
}

/* Its build keeps the second program that it compiles, and gives that one ever after. */
START_TEST(a_swap_that_misses_the_binary_is_not_timed)
{
    g_autofree char *folder = test_new_folder();
    json_auto_t *run = json_output(run_shell(
        folder, "mkdir project; export CACHE=$PWD/cache; cd project; "
                "cp '" LAB_SOURCE_DIR "/tests/data/programs/collisions.cc' .; "
                "echo 'test -e $CACHE.2 || { test -e $CACHE && touch $CACHE.2; g++ "
                "collisions.cc -o $CACHE; }; cp $CACHE app' > build; "
                "lab tune --with=boost --rounds=1 --format=json --build='sh build' -- ./app"));
    ck_assert_str_eq(text_at(swapped_program(run), "status"), "failed");
    g_autofree char *result = json_dumps(swapped_program(run), 0);
    assert_contains(result, "the swap did not reach");
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_mistake_is_named, 0, G_N_ELEMENTS(MISTAKES));
    tcase_add_test(tests, a_table_that_led_without_a_verdict_is_named);
    tcase_add_test(tests, idle_maps_are_left_and_a_varying_output_is_named);
    if (!test_runs_everything())
        return;
    tcase_add_test(tests, the_walkthrough_runs_as_written);
    if (g_getenv("LAB_TEST_THOROUGH"))
        tcase_add_test(tests, a_swap_that_misses_the_binary_is_not_timed);
    tcase_add_loop_test(tests, only_a_sound_swap_is_recommended, 0,
                        g_getenv("LAB_TEST_THOROUGH") ? G_N_ELEMENTS(FAULTS) : 1);
}
