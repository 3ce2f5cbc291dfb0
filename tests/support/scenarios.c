#include "tests/support/scenarios.h"

#include <sys/stat.h>
#include <unistd.h>

/* Check gives a test nothing but its number. */
static const char *scenario_file;
static GPtrArray *scenario_names;

/* The checkout may be closed to an ordinary user, who therefore gets copies. */
static const char AS_ORDINARY_USER[] =
    "mkdir -p bin tests/data tmp; cp '" LAB_BINARY "' bin; cp -r \"$TESTS/scenarios\" tests; "
    "cp -r \"$TESTS/data/programs\" tests/data; chown -R 65534:65534 .; "
    "export PATH=$PWD/bin:/usr/bin:/bin TESTS=$PWD/tests TMPDIR=$PWD/tmp; "
    "exec setpriv --reuid=65534 --regid=65534 --clear-groups ";

START_TEST(the_scenario_ends_as_it_should)
{
    const bool drops_root = (guint)_i >= scenario_names->len;
    const char *name = scenario_names->pdata[(guint)_i % scenario_names->len];
    g_autofree char *folder = test_new_folder();
    ck_assert(chmod(test_folder(), 0755) == 0);
    g_autofree char *script =
        g_strdup_printf("export TESTS='" LAB_SOURCE_DIR "/tests'; %s bash -c 'DATA=$TESTS/data; "
                        ". \"$TESTS/scenarios/support.sh\"; . \"$TESTS/scenarios/%s\"; %s'",
                        drops_root ? AS_ORDINARY_USER : "", scenario_file, name);
    g_auto(Process) shell = run_shell(folder, script);
    const size_t length = strlen(shell.err);
    ck_assert_msg(shell.exit_code == 0, "%s%s: %.1000s\n%s", name,
                  drops_root ? ", as an ordinary user" : "", shell.err,
                  shell.err + MAX(MIN(length, 1000), length - MIN(length, 1500)));
}

void add_scenarios(TCase *tests, const char *file, enum scenario_runs runs)
{
    g_autofree char *path = g_build_filename(LAB_SOURCE_DIR, "tests", "scenarios", file, NULL);
    g_autofree char *text = NULL;
    g_assert(g_file_get_contents(path, &text, NULL, NULL));
    g_auto(GStrv) pieces = g_regex_split_simple("^(test_\\w+)\\(\\)", text, G_REGEX_MULTILINE, 0);
    const char *only = g_getenv("LAB_TEST_SCENARIO");
    scenario_file = file;
    scenario_names = g_ptr_array_new();
    for (char **piece = pieces; piece[0] && piece[1]; piece += 2)
        if (!only || strstr(piece[1], only))
            g_ptr_array_add(scenario_names, g_strdup(piece[1]));
    const int passes = runs == AS_EVERY_USER && geteuid() == 0 && test_runs_everything() ? 2 : 1;
    add_sampled_loop_test(tests, the_scenario_ends_as_it_should, passes * (int)scenario_names->len,
                          runs == SAMPLED ? 4 : 1);
}
