/* `lab time`, and the running and building that `record` and `tune` share with it. */
#include "lab/programs/folder.h"
#include "tests/support/shell.h"

START_TEST(commands_are_subjects_with_their_children)
{
    json_auto_t *run = lab_json("time", "--rounds=3", "echo a", "echo b", "echo a", "date +%N",
                                "sh -c 'dd if=/dev/zero of=/dev/null bs=40M count=1 & echo a'");
    ck_assert_str_eq(text_at(run, "results.0.workload"), "program");
    ck_assert_str_eq(text_at(run, "results.0.verdict"), "baseline");
    ck_assert_double_eq(number_at(run, "results.1.rounds"), 3);
    assert_contains(text_at(run, "results.1.notes.0"), "differs from the baseline's");
    ck_assert_str_eq(text_at(run, "results.2.variant"), "echo a (3)");
    ck_assert(!json_at(run, "results.2.notes"));
    assert_contains(text_at(run, "results.3.notes.0"), "differs from itself");
    ck_assert_double_ge(number_at(run, "results.4.counters.peak_rss"), 40 << 20);
    ck_assert_double_gt(number_at(run, "results.4.counters.page_faults"),
                        number_at(run, "results.0.counters.page_faults"));
}

#define REPOSITORY                                                          \
    "git init -q; printf 'app:\\n\\tcp source app\\n' > Makefile; "         \
    "printf '#!/bin/sh\\ncat $1\\n' > source; chmod +x source; git add .; " \
    "git -c user.name=a -c user.email=a@example.org commit -qm one; echo 1 > untracked; "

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
    {"truncate -s 3G large; lab time true --build=true", 1, "more than 2 GB"},
    {"echo old > file; ln -s $PWD/file link; lab time 'grep -q new file' --rounds=1 "
     "--build=\"sh -c 'echo new > link'\" --build=\"touch $PWD/made\" > /dev/null && echo * $(cat "
     "file)",
     0, "file link old\n"},
    {REPOSITORY "echo 'echo more' >> source; lab time --base=HEAD --build=make --rounds=1 './app "
                "untracked' && test ! -e app",
     0, "working tree: Its output differs from the baseline's"},
    {"lab time \"sh -c 'setsid sleep 100 & echo \\$! > pid; wait'\" & until test -s pid; do sleep "
     "0.05; done; "
     "kill $!; wait; kill -0 $(cat pid)",
     1, "No such process"},
    {"env --default-signal=INT lab time true --build=\"sh -c 'echo \\$\\$ > $TMPDIR/pid; exec "
     "sleep 100'\" & "
     "until test -s $TMPDIR/pid; do sleep 0.05; done; mv $TMPDIR/pid .; kill -INT $!; wait $!; "
     "echo ended $?; kill -0 $(cat pid)",
     1, "No such process\nended 130"},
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
    g_autofree char *moved = paths_moved("/a/b -I/a/b/c /a/bc /x/a/b X=/a/b", "/a/b", "/copy");
    ck_assert_str_eq(moved, "/copy -I/copy/c /a/bc /x/a/b X=/copy");
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, commands_are_subjects_with_their_children);
    tcase_add_loop_test(tests, each_case_ends_as_it_should, 0, G_N_ELEMENTS(CASES));
    tcase_add_test(tests, only_whole_paths_are_moved);
}
