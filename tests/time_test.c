/* `lab time`, and the running and building that `record` and `tune` share with it. */
#include "lab/files/folder.h"
#include "reports/findings/programs.h"
#include "tests/support/findings.h"
#include "tests/support/scenarios.h"

START_TEST(commands_are_subjects_with_all_their_descendants)
{
    json_auto_t *run =
        lab_json("time", "--rounds=3", "echo a", "echo b", "echo a", "sh -c 'date +%N >&2; echo a'",
                 "sh -c 'setsid dd if=/dev/zero of=/dev/null bs=40M count=1 status=none & echo a'");
    ck_assert_str_eq(text_at(run, "results.0.workload"), "program");
    ck_assert_str_eq(text_at(run, "results.0.verdict"), "baseline");
    ck_assert_double_eq(number_at(run, "results.1.rounds"), 3);
    json_t *headline = required_record_at(run, "experiments.0.finding_records", &program_outcome);
    ck_assert_str_eq(text_at(headline, "result.variant"), "echo b");
    ck_assert_str_eq(text_at(headline, "differing"), "standard output");
    ck_assert_str_eq(text_at(run, "results.2.variant"), "echo a (3)");
    ck_assert(!json_at(run, "results.2.notes"));
    ck_assert_str_eq(
        text_at(required_record_at(run, "results.3.note_records", &output_varies), "part"),
        "standard error");
    ck_assert_double_ge(number_at(run, "results.4.counters.peak_rss"), 40 << 20);
    ck_assert_double_gt(number_at(run, "results.4.counters.page_faults"),
                        number_at(run, "results.0.counters.page_faults"));
}

static const struct {
    const char *script;
    int exit_code;
    const char *printed;
} CASES[] = {
    {"lab time", 2, "no command is given"},
    {"lab time 'true | true'", 2, "needs a shell"},
    {"lab time \"echo '|'\" 'echo \\>' --rounds=1", 0, "peak memory"},
    {"lab time \"echo 'a\"", 2, "is not a command"},
    {"lab time true --base=HEAD", 2, "--base needs --build"},
    {"lab time true true --fail-on=slower --rounds=2", 2, "--rounds"},
    {"lab time true ./absent --rounds=1", 1, "did not start"},
    {"lab time \"sh -c 'echo oops >&2; exit 7'\"", 1,
     "exit code 7; run it without lab, and give it arguments and an --input with which it "
     "succeeds; its output ends:\noops"},
    {"lab time \"sh -c 'kill -SEGV \\$\\$'\"", 1, "crashed with signal 11"},
    {"lab time 'sleep 100' --max-time=0.2", 1, "still running after 0.2 s"},
    {"lab time true --input=absent", 1, "cannot read absent"},
    {"echo hi > in; lab time 'grep -q hi' --input=in --rounds=2 && lab time 'grep -q hi' "
     "--rounds=2 < in",
     0, "baseline"},
    {"lab time true --build=\"sh -c 'seq 100; exit 2'\"", 1, "99\n100"},
    {"echo old > file; ln -s $PWD/file link; lab time 'grep -q new file' --rounds=1 "
     "--build=\"sh -c 'echo new > link'\" --build=\"touch $PWD/made\" > /dev/null && echo * $(cat "
     "file)",
     0, "file link old\n"},
    {"lab time \"sh -c 'setsid sleep 100 & echo \\$! > pid; wait'\" & until test -s pid; do sleep "
     "0.05; done; "
     "kill $!; wait; kill -0 $(cat pid)",
     1, "No such process"},
    {"for command in time record tune; do lab $command --help | tr -s ' \\n' ' ' | "
     "grep -c 'many times, side effects included, with your rights'; done | xargs",
     0, "1 1 1"},
};

START_TEST(each_case_ends_as_it_should)
{
    assert_shell(CASES[_i].script, CASES[_i].exit_code, CASES[_i].printed);
}

START_TEST(only_whole_paths_are_moved)
{
    g_autofree char *moved =
        paths_moved("/a/b -I/a/b/c /a/bc /x/a/b $(X)/a/b X=/a/b", "/a/b", "/copy");
    ck_assert_str_eq(moved, "/copy -I/copy/c /a/bc /x/a/b $(X)/a/b X=/copy");
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, commands_are_subjects_with_all_their_descendants);
    tcase_add_loop_test(tests, each_case_ends_as_it_should, 0, G_N_ELEMENTS(CASES));
    tcase_add_test(tests, only_whole_paths_are_moved);
    add_scenarios(tests, "runs.sh", AS_EVERY_USER);
}
