#include "lab/help/help.h"

#include "lab/studies/study.h"

/* Bash splits "--hash=mod" at the '=', and offers file names when the function offers nothing. */
static const char FUNCTION[] =
    "_lab() {\n"
    "    local line=${COMP_LINE:0:COMP_POINT} command=${COMP_WORDS[1]} choices kept=\n"
    "    local word=${line##*[[:space:]]}\n"
    "    if ((COMP_CWORD == 1)) || [[ $command == help ]]; then\n"
    "        choices=$(_lab_choices '')\n"
    "    elif [[ $word == --*=* ]]; then\n"
    "        choices=$(_lab_choices \"$command ${word%%=*}\")\n"
    "        word=${word#*=}\n"
    "        kept=${word%\"${word##*,}\"}\n"
    "    elif [[ $word == -* ]]; then\n"
    "        choices=$(_lab_choices \"$command\")\n"
    "    else\n"
    "        choices=$(_lab_choices \"$command ${3:-}\")\n"
    "        [[ $choices || ${3:-} == --* ]] || choices=$(_lab_choices \"$command OPERAND\")\n"
    "    fi\n"
    "    mapfile -t COMPREPLY < <(compgen -P \"$kept\" -W \"$choices\" -- \"${word##*,}\")\n"
    "    [[ ${COMPREPLY[0]:-} != *= ]] || compopt -o nospace 2>/dev/null\n"
    "    return 0\n"
    "}\n"
    "complete -o default -F _lab lab\n";

static void write_choices(GString *script, const char *context, catalogue *choices)
{
    g_auto(GStrv) names = catalogue_all(choices);
    g_autofree char *words = g_strjoinv(" ", names);
    g_string_append_printf(script, "    '%s') echo '%s' ;;\n", context, words);
}

static void write_command(GString *script, const struct command *command)
{
    g_autoptr(GString) flags = g_string_new("--help");
    for (const struct flag_group *const *group = command->groups; *group; group++) {
        for (size_t i = 0; flag_at(*group, i); i++) {
            const struct flag *flag = flag_at(*group, i);
            g_string_append_printf(flags, " --%s%s", flag->name, flag->argument ? "=" : "");
            g_autofree char *context = g_strdup_printf("%s --%s", command->name, flag->name);
            if (flag->choices)
                write_choices(script, context, flag->choices);
        }
    }
    g_string_append_printf(script, "    '%s') echo '%s' ;;\n", command->name, flags->str);
}

GString *completion_script(void)
{
    GString *script = g_string_new("# Written by `lab --completion`.\n"
                                   "_lab_choices() {\n    case $1 in\n");
    write_choices(script, "", command_at);
    write_choices(script, "study OPERAND", study_at);
    for (const struct command *const *command = commands; *command; command++)
        write_command(script, *command);
    g_string_append(script, "    esac\n}\n\n");
    return g_string_append(script, FUNCTION);
}
