#include "lab/session/command.h"

#define COMMAND(name) extern const struct command name##_command;
#include "commands.inc"
#undef COMMAND

#define COMMAND(name) &name##_command,
const struct command *const commands[] = {
#include "commands.inc"
    NULL,
};

CATALOGUE_OF_POINTERS(command_at, commands)

const struct command *command_named(const char *name, GError **error)
{
    for (const struct command *const *command = commands; *command; command++)
        if (g_str_equal((*command)->name, name))
            return *command;
    g_autofree char *names = catalogue_names(command_at);
    g_autofree char *problem = *name ? g_strdup_printf("'%s' is not a command", name) : NULL;
    g_set_error(error, LAB_ERROR, EXIT_USAGE, "%s; choose from %s, or see 'lab --help'",
                problem ? problem : "no command was given", names);
    return NULL;
}

struct arguments *command_parse(const struct command *command, char **words, GError **error)
{
    g_autoptr(GError) problem = NULL;
    g_autoptr(Arguments) arguments = arguments_parse(command->groups, words, &problem);
    if (arguments && !command->operands && arguments->operands[0])
        g_set_error(&problem, LAB_ERROR, EXIT_USAGE, "'%s' is not a flag", arguments->operands[0]);
    if (!problem)
        return g_steal_pointer(&arguments);
    g_set_error(error, LAB_ERROR, EXIT_USAGE, "%s; see 'lab %s --help'", problem->message,
                command->name);
    return NULL;
}
