#include "lab/programs/command_line.h"

#include <stdbool.h>

#include "lab/error.h"

/* A shell still expands $ and ` between double quotes, so those are kept. */
static gboolean hide_quoted(const GMatchInfo *match, GString *out, void *unused G_GNUC_UNUSED)
{
    g_autofree char *quoted = g_match_info_fetch(match, 0);
    g_string_append_c(out, '_');
    for (const char *at = quoted; *quoted == '"' && *at; at++)
        if (*at == '\\')
            at++;
        else if (*at == '`' || (*at == '$' && at[1] != '"'))
            g_string_append_len(out, at, (gssize)MAX(strcspn(at, " \"\\"), 2));
    return false;
}

/* The first thing in the command to which a shell would give a meaning, or NULL. */
static char *shell_syntax_in(const char *command)
{
    static const char SYNTAX[] = "[|&;<>`*?]|\\n(?=\\s*\\S)" /* operators and wildcards */
                                 "|\\$(\\w+|[({@*#?$!-])"    /* parameters */
                                 "|(?<!\\S)~"                /* a home folder */
                                 "|\\[\\S+\\]|\\{\\S*(,|\\.\\.)\\S*\\}" /* sets and lists */
                                 "|^\\w+=";                             /* a variable's value */
    g_autoptr(GRegex) quoted =
        g_regex_new("\\\\.|'[^']*'|\"(\\\\.|[^\"\\\\])*+\"", G_REGEX_RAW | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GRegex) syntax = g_regex_new(SYNTAX, G_REGEX_RAW, 0, NULL);
    g_autofree char *bare =
        g_regex_replace_eval(quoted, command, -1, 0, 0, hide_quoted, NULL, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(syntax, g_strstrip(bare), 0, &match) ? g_match_info_fetch(match, 0) : NULL;
}

char **command_words(const char *command, GError **error)
{
    g_autoptr(GError) problem = NULL;
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(command, NULL, &words, &problem)) {
        g_set_error(error, LAB_ERROR, EXIT_USAGE, "'%s' is not a command: %s", command,
                    problem->message);
        return NULL;
    }
    g_autofree char *syntax = shell_syntax_in(command);
    if (!syntax)
        return g_steal_pointer(&words);
    g_set_error(error, LAB_ERROR, EXIT_USAGE,
                "'%s' needs a shell for its '%s', and commands are run without one; write it as sh "
                "-c '...', or put that word in single quotes to pass it on as it is. Standard "
                "input is --input, and each step of a build is a --build of its own",
                command, *syntax == '\n' ? "line break" : syntax);
    return NULL;
}

char *command_text(char *const *words)
{
    GString *text = g_string_new(NULL);
    for (; *words; words++) {
        const bool is_plain = g_regex_match_simple("^[\\w@%+=:,./-]+\\z", *words, G_REGEX_RAW, 0);
        g_autofree char *word = is_plain ? g_strdup(*words) : g_shell_quote(*words);
        g_string_append_printf(text, "%s%s", text->len ? " " : "", word);
    }
    return g_string_free(text, false);
}
