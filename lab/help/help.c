#include "lab/help/help.h"

#include "reports/writing/terminal.h"

enum { FLAG_COLUMN = 26 };

GString *help_overview(void)
{
    static const char *const topics[TOPIC_COUNT] = {
        [TOPIC_MEASURE] = "Measure",  [TOPIC_EXPLAIN] = "Explain", [TOPIC_OWN] = "Your own problem",
        [TOPIC_SAVED] = "Saved runs", [TOPIC_OTHER] = "Other",
    };
    GString *out = g_string_new("Usage: lab COMMAND [FLAGS]\n\n"
                                "Will a hash-table optimisation that wins a micro-benchmark still "
                                "win in a real program?\n");
    for (enum topic topic = 0; topic < TOPIC_COUNT; topic++) {
        const char *heading = topics[topic];
        for (const struct command *const *command = commands; *command; command++) {
            if ((*command)->topic != topic)
                continue;
            if (heading)
                g_string_append_printf(out, "\n%s:\n", (const char *)g_steal_pointer(&heading));
            g_string_append_printf(out, "  %-9s %s\n", (*command)->name, (*command)->summary);
        }
    }
    return g_string_append(out,
                           "\nExamples:\n  lab micro --hash=mod\n  lab life --gens=1000\n"
                           "  lab compare\n\n"
                           "'lab COMMAND --help' lists a command's flags. 'lab --version' gives "
                           "the version,\n'lab --manual' the manual page, and "
                           "'lab --completion' a script for bash.\n");
}

static void write_flag(struct terminal terminal, const struct flag *flag)
{
    g_autofree char *form =
        g_strconcat("--", flag->name, flag->argument ? "=" : "", flag->argument, NULL);
    g_autofree char *names = flag->choices ? catalogue_names(flag->choices) : NULL;
    terminal_paragraph(terminal, INK_PLAIN, 2, FLAG_COLUMN, "%-*s %s%s%s", FLAG_COLUMN - 3, form,
                       flag->help, names ? ": " : "", names ? names : "");
}

GString *help_for(const struct command *command)
{
    const struct terminal terminal = {g_string_new(NULL), false};
    terminal_paragraph(terminal, INK_PLAIN, 0, 0, "Usage: lab %s%s%s%s\n\n%s", command->name,
                       command->groups[0] ? " [FLAGS]" : "", command->operands ? " " : "",
                       command->operands ? command->operands : "", command->description);
    g_string_append(terminal.out, "\nExamples:\n");
    for (const char *const *example = command->examples; *example; example++)
        g_string_append_printf(terminal.out, "  %s\n", *example);
    for (const struct flag_group *const *group = command->groups; *group; group++) {
        terminal_paragraph(terminal, INK_PLAIN, 0, 0, "\n%s:", (*group)->title);
        for (size_t i = 0; flag_at(*group, i); i++)
            write_flag(terminal, flag_at(*group, i));
    }
    return terminal.out;
}
