/* Finds the command, runs it, and turns the outcome into an exit code. */
#include <signal.h>

#include "lab/command.h"
#include "lab/console.h"
#include "lab/help.h"
#include "lab/supervisor.h"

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
    struct session session = {
        .argv = argv, .arguments = arguments, .scratch = scratch, .progress = progress_open()};
    const bool succeeded = session_read_flags(&session, &error) && command->run(&session, &error);
    progress_close(&session.progress);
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

int main(int argc, char **argv)
{
    signal(SIGPIPE, SIG_IGN); /* a closed pipe is then a failed write like any other */
    const char *first = argc > 1 ? argv[1] : "";
    const bool wants_help = g_strv_contains((const char *[]){"help", "--help", "-h", NULL}, first);
    if (g_str_equal(first, "--version"))
        return show(g_string_new("lab " LAB_VERSION "\n"));
    if (wants_help && argc == 2)
        return show(help_overview());

    g_autoptr(GError) error = NULL;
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
