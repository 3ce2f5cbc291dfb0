/* `lab record` on unedited programs, and the replay of what it wrote. */
#include "tests/support/shell.h"
#include "workloads/traces/trace.h"

#define PROGRAMS LAB_SOURCE_DIR "/tests/data/programs/"

struct expected_site {
    const char *name, *key_type;
    int value_size, maps, operations, peak_entries;
};

static void assert_site(json_t *listed, struct expected_site expected)
{
    size_t i;
    json_t *site;
    json_array_foreach (json_at(listed, "sites"), i, site)
        if (strstr(text_at(site, "name"), expected.name) &&
            g_str_equal(text_at(site, "key_type"), expected.key_type) &&
            number_at(site, "value_size") == expected.value_size &&
            number_at(site, "maps") == expected.maps &&
            number_at(site, "operations") == expected.operations &&
            number_at(site, "peak_entries") == expected.peak_entries)
            return;
    ck_abort_msg("%s is not as expected in %s", expected.name, json_dumps(listed, 0));
}

static json_t *sites_after(const char *folder, const char *script)
{
    g_auto(Process) shell = run_shell(folder, script);
    ck_assert_msg(shell.exit_code == 0, "%s%s", shell.err, shell.out);
    return json_output(run_shell(folder, "lab replay t.trace --sites --format=json"));
}

static const char *const COMPILERS[] = {"g++ -std=c++11", "/usr/bin/clang++ -std=c++20 -DNDEBUG"};

START_TEST(containers_are_recorded_through_threads_forks_and_exits)
{
    g_autofree char *folder = test_new_folder();
    g_autofree char *script = g_strdup_printf(
        "set -e; cp '" PROGRAMS
        "containers.cc' .; echo 'app: containers.cc; %s -Wall -Werror $< -o $@' > Makefile; "
        "make -s; ./app > plain; lab record --once --trace=t.trace --build=make -- ./app > "
        "recorded; cmp plain recorded",
        COMPILERS[_i]);
    json_auto_t *sites = sites_after(folder, script);
    static const struct expected_site expected[] = {
        {"std::unordered_set<unsigned int>", "u32", 0, 3, 60000, 20000},
        {"std::unordered_map<colour, short", "u32", 2, 1000, 2000, 2},
        {"std::unordered_map<long", "integer", 8, 4, 800 + 3 * 200, 900},
        {"std::unordered_map<point, double, point_hash>", "opaque", 8, 1, 300, 300},
        {"std::unordered_map<std::string, int>", "text", 4, 2, 19, 6},
        {"std::unordered_set<long", "integer", 0, 2, 4, 1}, /* also after the exec */
        {"std::unordered_set<unsigned char>", "u32", 0, 1, 1, 1},
        {"std::unique_ptr<tree>>", "integer", 8, 1, 1, 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        assert_site(sites, expected[i]);
    ck_assert_uint_eq(json_array_size(json_at(sites, "sites")), G_N_ELEMENTS(expected) + _i);

    g_autofree char *path = g_build_filename(folder, "t.trace", NULL);
    g_autoptr(GPtrArray) read = trace_sites(path, false, NULL);
    for (guint i = 0; i < read->len; i++) {
        const struct trace_site *site = read->pdata[i];
        ck_assert_int_eq(site->usage.owns_texts, strstr(site->name, "<std::string,") != NULL);
        ck_assert_int_eq(site->usage.has_assertions, _i == 0);
    }
}

#define BUILD_TABLES "gcc '" PROGRAMS "tables.c' $(pkg-config --cflags --libs glib-2.0) -o app; "

#define BUILD_PROCESS \
    "gcc -D_GNU_SOURCE '" PROGRAMS "process.c' $(pkg-config --cflags --libs glib-2.0) -o app; "

START_TEST(glib_is_recorded_without_a_build_and_is_the_baseline)
{
    g_autofree char *folder = test_new_folder();
    json_auto_t *sites =
        sites_after(folder, BUILD_TABLES "lab record --trace=t.trace -- ./app | grep done");
    assert_site(sites, (struct expected_site){"GHashTable from app+0x", "text", 8, 1, 700, 200});
    assert_site(sites, (struct expected_site){"GHashTable", "integer", 8, 100, 200, 1});
    assert_site(sites, (struct expected_site){"GHashTable", "opaque", 8, 1, 1, 1});

    json_auto_t *run =
        json_output(run_shell(folder, "lab replay t.trace --site=2 --rounds=1 --format=json"));
    ck_assert_str_eq(text_at(run, "results.0.axes.table"), "glib");
    /* GLib's struct, eight hashes, eight keys and values, the adapter; and no entry of its own. */
    ck_assert_double_eq(number_at(run, "results.0.counters.table_bytes"), 96 + 48 + 112 + 40);
    g_autofree char *path = g_build_filename(folder, "t.trace", NULL);
    g_autoptr(Trace) trace = trace_read(path, &(struct trace_part){0}, NULL);
    ck_assert_double_gt(trace->program_ns, 0);
}

static const char *const BUILT_FOLDERS[][2] = {
    {"echo 'project(app CXX)\nadd_executable(app app.cc)' > CMakeLists.txt; cmake -B out; make -C "
     "out",
     "make -C out"},
    {"echo \"project('app', 'cpp')\nexecutable('app', 'app.cc')\" > meson.build; meson setup out; "
     "ninja -C out",
     "ninja -C out"},
};

START_TEST(a_built_folder_is_built_again_and_left_as_it_was)
{
    g_autofree char *folder = test_new_folder();
    g_autofree char *script =
        g_strdup_printf("set -e; echo '#include <unordered_set>\nint main() { "
                        "std::unordered_set<int>().insert(1); }' > app.cc; %s; "
                        "before=$(ls -lR --full-time out); lab record --once --trace=t.trace "
                        "--build='%s' -- out/app; "
                        "test \"$before\" = \"$(ls -lR --full-time out)\"",
                        BUILT_FOLDERS[_i][0], BUILT_FOLDERS[_i][1]);
    json_auto_t *sites = sites_after(folder, script);
    assert_site(sites, (struct expected_site){"std::unordered_set<int>", "u32", 0, 1, 1, 1});
}

static const struct {
    const char *script;
    int exit_code;
    const char *printed;
} CASES[] = {
    {"lab record -- true", 2, "--trace=app.trace"},
    {"lab record --trace=t", 2, "no program is given"},
    {"lab record --trace=absent/t -- true", 1, "cannot write 'absent/t'"},
    {"lab record --trace=t -- true || ls t", 2, "unordered_set: give --build"},
    {"lab record --trace=t --build=true -- true", 1, "the recorder did not reach the program"},
    {BUILD_TABLES "ulimit -c 0; lab record --trace=t -- ./app crash 2>&1 | grep -q 'crashed with "
                  "signal 6' && lab replay t --sites",
     0, "700 operations"},
    {BUILD_TABLES "lab record --trace=t --max-time=0.3 -- ./app hang", 1,
     "still running after 0.3 s"},
    /* The program sets the limit in the spool's header to zero. */
    {BUILD_TABLES "lab record --trace=t -- sh -c 'dd if=/dev/zero "
                  "of=${LD_PRELOAD%%/recorder.so*}/spool bs=8 seek=1 count=1 conv=notrunc; ./app'",
     1, "stopped at 16 GB, the limit for a trace"},
    {BUILD_PROCESS "ulimit -f 500; lab record --once --trace=t -- ./app", 1,
     "raise it with `ulimit -f`"},
    {"lab record --help | tr -s ' \\n' ' '", 0, "The trace holds the program's keys"},
};

START_TEST(each_case_ends_as_it_should)
{
    assert_shell(CASES[_i].script, CASES[_i].exit_code, CASES[_i].printed);
}

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, containers_are_recorded_through_threads_forks_and_exits, 0,
                        G_N_ELEMENTS(COMPILERS));
    tcase_add_test(tests, glib_is_recorded_without_a_build_and_is_the_baseline);
    tcase_add_loop_test(tests, a_built_folder_is_built_again_and_left_as_it_was, 0,
                        G_N_ELEMENTS(BUILT_FOLDERS));
    tcase_add_loop_test(tests, each_case_ends_as_it_should, 0, G_N_ELEMENTS(CASES));
}
