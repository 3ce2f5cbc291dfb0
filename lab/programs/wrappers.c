#include "jit/support/embed.h"
#include "lab/files/folder.h"
#include "lab/programs/change.h"
#include "lab/programs/command_line.h"

EMBED(wrapper_script, "lab/programs/wrapper.sh");

#define COMPILER "(?:[\\w]+-linux-gnu-)?(?:[gc]\\+\\+|g?cc|clang(?:\\+\\+)?)(?:-[\\d.]+)?"
#define SHARED_SCRIPT "wrapper.sh"

char **environment_with(char **environment, const char *const *settings)
{
    for (; settings && *settings; settings++) {
        g_autofree char *name = g_strndup(*settings, strcspn(*settings, "="));
        environment = g_environ_setenv(environment, name, *settings + strlen(name) + 1, true);
    }
    return environment;
}

static char *quoted(const char *const *words)
{
    return words ? command_text((char *const *)words) : g_strdup("");
}

static bool write_script(const char *path, const char *text, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0700, error);
}

static bool write_shared_script(const char *folder, const char *logs, const struct change *change,
                                const char *search_path, GError **error)
{
    g_autofree char *path = g_build_filename(folder, SHARED_SCRIPT, NULL),
                    *search = g_shell_quote(search_path), *log_folder = g_shell_quote(logs),
                    *flags = quoted(change->flags), *libraries = quoted(change->libraries),
                    *dropped = quoted(change->dropped_flags);
    g_autofree char *script = g_strdup_printf(
        "PATH=%s\nlogs=%s\n"
        "is_dropped() { for flag in %s; do [ \"$1\" = \"$flag\" ] && return; done; false; }\n"
        "compile() { exec \"$@\" %s; }\n"
        "link() { exec \"$@\" %s %s; }\n%s",
        search, log_folder, dropped, flags, flags, libraries, wrapper_script);
    g_mkdir_with_parents(logs, 0700);
    return write_script(path, script, error);
}

static bool write_wrapper(const char *folder, const char *path, const char *compiler,
                          GError **error)
{
    g_autofree char *shared = g_build_filename(folder, SHARED_SCRIPT, NULL);
    g_autofree char *command = quoted((const char *[]){"/bin/sh", shared, compiler, NULL});
    g_autofree char *script = g_strdup_printf("#!/bin/sh\nexec %s \"$@\"\n", command);
    return write_script(path, script, error);
}

static gboolean substitute(const GMatchInfo *match, GString *out, void *folder)
{
    g_autofree char *compiler = g_match_info_fetch(match, 0);
    /* CMake drops its whole cache if one compiler has two paths. */
    g_autofree char *name = g_path_get_basename(compiler), *found = g_find_program_in_path(name);
    g_autofree char *wrapper = g_strcmp0(found, compiler) == 0
                                   ? g_build_filename(folder, name, NULL)
                                   : g_build_filename(folder, "named", compiler, NULL);
    const bool is_wrapped = g_file_test(compiler, G_FILE_TEST_IS_REGULAR) &&
                            !path_is_within(compiler, folder) &&
                            write_wrapper(folder, wrapper, compiler, NULL);
    g_string_append(out, is_wrapped ? wrapper : compiler);
    return false;
}

char *wrappers_substitute(const char *folder, const char *text)
{
    g_autoptr(GRegex) path =
        g_regex_new("(?<![^\\s=])(?:/[^\\s=/]+)*/" COMPILER "(?!\\S)", G_REGEX_RAW, 0, NULL);
    return g_regex_replace_eval(path, text, -1, 0, 0, substitute, (void *)folder, NULL);
}

/* The first of each name in the search path. */
static bool wrap_compilers(const char *folder, const char *search_path, GError **error)
{
    g_autoptr(GRegex) compiler = g_regex_new("^" COMPILER "$", G_REGEX_RAW, 0, NULL);
    g_auto(GStrv) searched = g_strsplit(search_path, ":", -1);
    for (char **each = searched; *each; each++) {
        g_autoptr(GDir) programs = g_path_is_absolute(*each) ? g_dir_open(*each, 0, NULL) : NULL;
        for (const char *name; programs && (name = g_dir_read_name(programs));) {
            if (!g_regex_match(compiler, name, 0, NULL))
                continue;
            g_autofree char *real = g_build_filename(*each, name, NULL),
                            *wrapper = g_build_filename(folder, name, NULL);
            if (g_file_test(real, G_FILE_TEST_IS_EXECUTABLE) &&
                !g_file_test(wrapper, G_FILE_TEST_EXISTS) &&
                !write_wrapper(folder, wrapper, real, error))
                return false;
        }
    }
    return true;
}

static char **with_first(char **environment, const char *list, const char *folder, const char *old)
{
    g_autofree char *value = g_strjoin(":", folder, old && *old ? old : NULL, NULL);
    return g_environ_setenv(environment, list, value, true);
}

char **wrappers_write(const char *folder, const char *logs, const struct change *change,
                      char *const *environment, GError **error)
{
    char **const users = (char **)environment;
    const char *search_path = g_environ_getenv(users, "PATH");
    search_path = search_path ? search_path : "/usr/bin:/bin";
    if (!write_shared_script(folder, logs, change, search_path, error) ||
        !wrap_compilers(folder, search_path, error))
        return NULL;
    char **changed = with_first(g_strdupv(users), "PATH", folder, search_path);
    /* This reaches even a compiler that a makefile names by its whole path. */
    for (const char *const *list = (const char *[]){"C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", NULL};
         change->headers && *list; list++)
        changed = with_first(changed, *list, change->headers, g_environ_getenv(users, *list));
    for (const char *const *name = (const char *[]){"CC", "CXX", NULL}; *name; name++) {
        const char *compiler = g_environ_getenv(users, *name);
        g_autofree char *wrapped = compiler ? wrappers_substitute(folder, compiler) : NULL;
        if (wrapped)
            changed = g_environ_setenv(changed, *name, wrapped, true);
    }
    /* A cache in front of a wrapper would not see its flags. */
    changed = g_environ_setenv(changed, "CCACHE_DISABLE", "1", true);
    return environment_with(changed, change->settings);
}
