/* Scripts that stand in for the compilers during a build, and add flags to their commands. */
#include "lab/programs/project.h"

#define COMPILER "(?:[\\w]+-linux-gnu-)?(?:[gc]\\+\\+|g?cc|clang(?:\\+\\+)?)(?:-[\\d.]+)?"

/* The old PATH keeps a compiler that is itself a wrapper, as ccache is, from finding this one. */
static const char SCRIPT[] =
    "#!/bin/sh\n"
    "PATH=%s\n"
    "case \" $* \" in\n"
    "' -v ' | *' --version '* | *' -dump'* | *' -print-'* | *' --print-'*) ;;\n"
    "*' -c '* | *' -E '* | *' -S '* | *' -M '* | *' -MM '*) set -- \"$@\" %s ;;\n"
    "*) set -- \"$@\" %s %s ;;\n"
    "esac\n"
    "exec %s \"$@\"\n";

static const char *search_path(void)
{
    return g_getenv("PATH") ? g_getenv("PATH") : "/usr/bin:/bin";
}

static bool write_wrapper(const char *path, const char *compiler, const struct additions *additions,
                          GError **error)
{
    const char *flags = additions->flags ? additions->flags : "";
    g_autofree char *folder = g_path_get_dirname(path), *real = g_shell_quote(compiler),
                    *search = g_shell_quote(search_path());
    g_autofree char *script = g_strdup_printf(
        SCRIPT, search, flags, flags, additions->libraries ? additions->libraries : "", real);
    g_mkdir_with_parents(folder, 0700);
    return g_file_set_contents_full(
        path, script, -1, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0700,
        error);
}

struct substitution {
    const char *folder;
    const struct additions *additions;
};

static gboolean substitute(const GMatchInfo *match, GString *out, void *context)
{
    const struct substitution *substitution = context;
    g_autofree char *compiler = g_match_info_fetch(match, 0);
    g_autofree char *wrapper = g_build_filename(substitution->folder, "named", compiler, NULL);
    const bool is_wrapped = g_file_test(compiler, G_FILE_TEST_IS_REGULAR) &&
                            write_wrapper(wrapper, compiler, substitution->additions, NULL);
    g_string_append(out, is_wrapped ? wrapper : compiler);
    return false;
}

char *wrappers_substitute(const char *folder, const struct additions *additions, const char *text)
{
    g_autoptr(GRegex) path =
        g_regex_new("(?<![^\\s=])(?:/[^\\s=/]+)*/" COMPILER "(?!\\S)", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_eval(path, text, -1, 0, 0, substitute,
                                &(struct substitution){folder, additions}, NULL);
}

static char **with_first(char **environment, const char *list, const char *folder)
{
    const char *old = g_str_equal(list, "PATH") ? search_path() : g_getenv(list);
    g_autofree char *value = g_strjoin(":", folder, old && *old ? old : NULL, NULL);
    return g_environ_setenv(environment, list, value, true);
}

char **wrappers_write(const char *folder, const struct additions *additions, GError **error)
{
    g_autoptr(GRegex) compiler = g_regex_new("^" COMPILER "$", G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) searched = g_strsplit(search_path(), ":", -1);
    for (char **each = searched; *each; each++) {
        g_autoptr(GDir) programs = g_dir_open(*each, 0, NULL);
        for (const char *name; programs && (name = g_dir_read_name(programs));) {
            g_autofree char *real =
                g_regex_match(compiler, name, 0, NULL) ? g_find_program_in_path(name) : NULL;
            g_autofree char *wrapper = g_build_filename(folder, name, NULL);
            if (real && !write_wrapper(wrapper, real, additions, error))
                return NULL;
        }
    }
    char **environment = with_first(g_get_environ(), "PATH", folder);
    /* This reaches even a compiler that a makefile names by its whole path. */
    if (additions->headers)
        environment = with_first(environment, "CPLUS_INCLUDE_PATH", additions->headers);
    for (const char *const *name = (const char *[]){"CC", "CXX", NULL}; *name; name++) {
        g_autofree char *value =
            g_getenv(*name) ? wrappers_substitute(folder, additions, g_getenv(*name)) : NULL;
        if (value)
            environment = g_environ_setenv(environment, *name, value, true);
    }
    /* A cache in front of a wrapper would not see its flags. */
    environment = g_environ_setenv(environment, "CCACHE_DISABLE", "1", true);
    return g_environ_setenv(environment, "ASAN_OPTIONS", "detect_leaks=0", true);
}
