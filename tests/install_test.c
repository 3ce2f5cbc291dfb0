/* What `cmake --install` puts in place. */
#include "lab/session/command.h"
#include "tests/support/shell.h"

START_TEST(the_installed_files_work_in_an_empty_folder)
{
    assert_shell("cmake --install '" LAB_BUILD_DIR "' --prefix $PWD/usr > /dev/null && "
                 "echo '#include <lab_trace.h>' | cc -Iusr/include -fsyntax-only -xc - && "
                 "grep -q '^.TH LAB 1' usr/share/man/man1/lab.1 && "
                 "source usr/share/bash-completion/completions/lab && complete -p lab && "
                 "mkdir empty && cd empty && "
                 "../usr/bin/lab compare --on=hash --spec=jit --once --gens=9 --out=out && ls out",
                 0, "report.html");
}

START_TEST(the_manual_page_is_clean_and_has_every_command_and_flag)
{
    g_auto(Process) page =
        run_shell(test_folder(), "lab --manual | groff -man -ww -Tascii -rLL=999n -P-cbou");
    ck_assert_str_eq(page.err, "");
    for (const struct command *const *command = commands; *command; command++) {
        assert_contains(page.out, (*command)->examples[0]);
        for (const struct flag_group *const *group = (*command)->groups; *group; group++) {
            for (size_t i = 0; flag_at(*group, i); i++) {
                const struct flag *flag = flag_at(*group, i);
                g_autofree char *form = g_strconcat("--", flag->name, NULL);
                assert_contains(page.out, form);
            }
        }
    }
}

static const struct {
    const char *line, *offered;
} COMPLETIONS[] = {
    {"lab mic", "<micro>"},
    {"lab help mic", "<micro>"},
    {"lab life --sav", "<--save=>"},
    {"lab micro --sav", "<>"},
    {"lab life --pattern=r", "<r-pentomino rabbits>"},
    {"lab life --pattern aco", "<acorn>"},
    {"lab micro --hash=mod,xx", "<mod,xxh3>"},
    {"lab life --save=", "<>"},
    {"lab study res", "<reserve>"},
};

START_TEST(bash_completes_commands_flags_and_values)
{
    g_autofree char *script = g_strdup_printf(
        "source <(lab --completion); COMP_LINE='%s'; COMP_POINT=${#COMP_LINE}; "
        "COMP_WORDS=(${COMP_LINE//=/ = }); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); "
        "_lab lab \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"; echo \"<${COMPREPLY[*]}>\"",
        COMPLETIONS[_i].line);
    assert_shell(script, 0, COMPLETIONS[_i].offered);
}

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_installed_files_work_in_an_empty_folder);
    tcase_add_test(tests, the_manual_page_is_clean_and_has_every_command_and_flag);
    tcase_add_loop_test(tests, bash_completes_commands_flags_and_values, 0,
                        G_N_ELEMENTS(COMPLETIONS));
}
