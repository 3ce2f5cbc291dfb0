/*
 * Interruptions in each phase of a run. lab has a terminal here, and the tests wait for its
 * progress line to name the phase. Each phase would go on for hours.
 */
#include <fcntl.h>
#include <pty.h>
#include <stdio.h>
#include <sys/inotify.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "life/patterns/pattern.h"
#include "tests/support/shell.h"

struct running {
    pid_t pid;
    int terminal, input;
    char *scratch;
    GString *shown;
};

static void stand_alone(void *unused G_GNUC_UNUSED)
{
    setsid();
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGINT, SIG_DFL); /* a shell ignores it in what it runs in the background */
    signal(SIGTERM, SIG_DFL);
}

static struct running start(const char *folder, const char *flags)
{
    prctl(PR_SET_CHILD_SUBREAPER, 1); /* whatever outlives lab becomes our child */
    struct running lab = {.scratch = test_new_folder(), .shown = g_string_new(NULL)};
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "TMPDIR", lab.scratch, true);
    environment = g_environ_setenv(environment, "TERM", "xterm", true);
    g_autofree char *line = g_strconcat("lab ", flags, NULL);
    g_auto(GStrv) argv = g_strsplit(line, " ", -1);
    g_free(argv[0]);
    argv[0] = g_strdup(LAB_BINARY);

    int screen, input[2];
    ck_assert(openpty(&lab.terminal, &screen, NULL, NULL, NULL) == 0 && pipe(input) == 0);
    ck_assert(g_spawn_async_with_fds(folder, argv, environment,
                                     G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL,
                                     stand_alone, NULL, &lab.pid, input[0], -1, screen, NULL));
    close(screen);
    close(input[0]);
    lab.input = input[1];
    return lab;
}

static bool read_terminal(struct running *lab)
{
    char piece[4096];
    const ssize_t length = read(lab->terminal, piece, sizeof piece);
    g_string_append_len(lab->shown, piece, MAX(length, 0));
    return length > 0;
}

static void await(struct running *lab, const char *text)
{
    while (!strstr(lab->shown->str, text))
        ck_assert_msg(read_terminal(lab), "no '%s' in: %.2000s", text, lab->shown->str);
}

/* More than a pipe holds, so this returns only once lab is reading. */
static void await_reading(const struct running *lab)
{
    g_autofree char *blank_lines = g_strnfill(1 << 21, '\n');
    ck_assert_int_eq(write(lab->input, blank_lines, 1 << 21), 1 << 21);
}

/* Demands that no process and no temporary file is left, and gives the wait status. */
static int finish(struct running *lab)
{
    int status;
    ck_assert_int_eq(waitpid(lab->pid, &status, 0), lab->pid);
    ck_assert_int_eq(waitpid(-1, NULL, WNOHANG), -1);
    g_autofree char *left = folder_listing(lab->scratch);
    ck_assert_str_eq(left, "");
    g_free(lab->scratch);
    g_string_free(lab->shown, true);
    return status;
}

/* Ctrl-C reaches the whole group, and `kill` the one process. */
static int interrupt(const struct running *lab, bool by_keyboard)
{
    const int number = by_keyboard ? SIGINT : SIGTERM;
    ck_assert_int_eq(kill(by_keyboard ? -lab->pid : lab->pid, number), 0);
    return number;
}

#define ENDLESS_LIFE "life --spec=jit --once --gens=1000000000"

static const struct {
    const char *flags, *progress;
} PHASES[] = {
    {"life --pattern=-", NULL},
    {"life --hash=all --index=all", "compiling"},
    {ENDLESS_LIFE, "life: generation"},
    {"micro --gens=1000000000", "reference run: generation"},
    {"micro --spec=jit --keys=single --rounds=10000", "timing round"},
};

START_TEST(an_interruption_leaves_nothing_behind)
{
    struct running lab = start(NULL, PHASES[_i / 2].flags);
    if (PHASES[_i / 2].progress)
        await(&lab, PHASES[_i / 2].progress);
    else
        await_reading(&lab);
    const int number = interrupt(&lab, _i % 2);
    const int status = finish(&lab);
    ck_assert(WIFSIGNALED(status) && WTERMSIG(status) == number);
}

START_TEST(an_interruption_while_saving_leaves_one_whole_file)
{
    g_autofree char *folder = test_new_folder();
    const int changes = inotify_init1(IN_CLOEXEC);
    ck_assert_int_ge(inotify_add_watch(changes, folder, IN_MODIFY), 0);
    struct running lab =
        start(folder, "life --spec=jit --once --gens=0 --pattern=- --save=a.cells");
    dprintf(lab.input, "o5000000bo!");
    close(lab.input);
    char event[sizeof(struct inotify_event) + NAME_MAX + 1];
    ck_assert_int_gt(read(changes, event, sizeof event), 0);
    interrupt(&lab, _i);
    finish(&lab);

    g_autofree char *left = folder_listing(folder);
    ck_assert_str_eq(left, "a.cells ");
    g_autofree char *path = g_build_filename(folder, "a.cells", NULL);
    g_autoptr(Pattern) saved = pattern_read(path, &DEFAULT_READING, NULL);
    ck_assert_uint_eq(saved->cells->len, 2);
}

static pid_t child_of(pid_t parent)
{
    g_autofree char *number = g_strdup_printf("%d", parent);
    g_auto(Process) found = run_program((const char *[]){"pgrep", "-P", number, NULL}, NULL);
    const pid_t child = (pid_t)g_ascii_strtoll(found.out, NULL, 10);
    ck_assert_int_gt(child, 1);
    return child;
}

START_TEST(a_killed_child_is_an_error_that_names_the_signal)
{
    struct running lab = start(NULL, ENDLESS_LIFE);
    await(&lab, "life: generation");
    const pid_t worker = child_of(lab.pid);
    ck_assert_int_eq(kill(_i ? worker : child_of(worker), SIGKILL), 0);
    await(&lab, "killed by signal 9");
    const int status = finish(&lab);
    ck_assert(WIFEXITED(status) && WEXITSTATUS(status) == 1);
}

void add_tests(TCase *tests)
{
    add_sampled_loop_test(tests, an_interruption_leaves_nothing_behind, 2 * G_N_ELEMENTS(PHASES),
                          3);
    tcase_add_loop_test(tests, an_interruption_while_saving_leaves_one_whole_file, 0, 2);
    tcase_add_loop_test(tests, a_killed_child_is_an_error_that_names_the_signal, 0, 2);
}
