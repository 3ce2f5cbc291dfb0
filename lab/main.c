/* Finds the command, runs it, and turns the outcome into an exit code. */
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "lab/console.h"
#include "lab/help/help.h"
#include "lab/measure/instructions/instructions.h"
#include "lab/session/supervisor.h"

static int report(const GError *error)
{
    console_say("%s", error->message);
    return error->domain == LAB_ERROR ? error->code : EXIT_ERROR;
}

static int show(GString *text)
{
    g_autoptr(GString) owned = text;
    g_autoptr(GError) error = NULL;
    return console_write(owned, &error) ? EXIT_OK : report(error);
}

static int run(const struct command *command, const struct arguments *arguments, char **argv,
               const char *scratch)
{
    g_autoptr(GError) error = NULL;
    struct session session = {.argv = argv, .arguments = arguments};
    const bool is_read = options_read(&session.options, arguments, command->groups, &error);
    session.workspace = (struct workspace){scratch, session.options.output.folder,
                                           session.options.seed, progress_open()};
    const bool succeeded = is_read && command->run(&session, &error);
    progress_close(&session.workspace.progress);
    options_clear(&session.options);
    return succeeded ? (int)session.exit_code : report(error);
}

static int run_supervised(const struct command *command, const struct arguments *arguments,
                          char **argv)
{
    g_autoptr(GError) error = NULL;
    struct supervision supervision = {0};
    const bool supervised = supervise(&supervision, &error);
    g_autofree char *scratch = supervision.scratch;
    if (!supervised)
        return report(error);
    if (supervision.is_worker)
        return run(command, arguments, argv, scratch);
    if (supervision.signal) {
        struct progress leftover = progress_open();
        progress_close(&leftover);
        raise(supervision.signal); /* a shell must see that we were interrupted */
    }
    return supervision.exit_code;
}

/* GLib aborts when an allocation fails. That is no bug of ours, so it ends as other errors do. */
static void on_fatal_error(const char *domain, GLogLevelFlags level, const char *message,
                           void *unused)
{
    if (!strstr(message, "failed to allocate")) {
        g_log_default_handler(domain, level, message, unused);
        return;
    }
    fputs("lab: out of memory: the system refused to give more; free some, raise `ulimit -v`, or "
          "use a smaller workload\n",
          stderr);
    _exit(EXIT_ERROR);
}

static void survive_faults(void)
{
    /* A closed pipe and `ulimit -f` are then failed writes like any other. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    g_log_set_default_handler(on_fatal_error, NULL);
}

int main(int argc, char **argv)
{
    survive_faults();
    const char *first = argc > 1 ? argv[1] : "";
    const bool wants_help = g_strv_contains((const char *[]){"help", "--help", "-h", NULL}, first);
    if (g_str_equal(first, "--version"))
        return show(g_string_new("lab " LAB_VERSION "\n"));
    if (g_str_equal(first, "--manual"))
        return show(manual_page());
    if (g_str_equal(first, "--completion"))
        return show(completion_script());
    if (wants_help && argc == 2)
        return show(help_overview());

    g_autoptr(GError) error = NULL;
    if (g_str_equal(first, CALLGRIND_FLAG))
        return callgrind_child_run(&error) ? EXIT_OK : report(error);
    const struct command *command = command_named(wants_help ? argv[2] : first, &error);
    if (!command)
        return report(error);
    if (wants_help)
        return show(help_for(command));
    g_autoptr(Arguments) arguments = command_parse(command, argv + 2, &error);
    if (!arguments)
        return report(error);
    if (arguments_has(arguments, "help"))
        return show(help_for(command));
    return command->generates_code ? run_supervised(command, arguments, argv)
                                   : run(command, arguments, argv, NULL);
}
