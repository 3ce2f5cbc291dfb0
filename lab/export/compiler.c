/* Runs the system's C compiler. */
#include "lab/export/export.h"

#include "jit/support/tool.h"
#include "lab/error.h"

const char *export_compiler(void)
{
    const char *chosen = g_getenv("CC");
    return chosen && *chosen ? chosen : "cc";
}

bool export_compile(const char *source, const char *folder, const char *const *words,
                    GError **error)
{
    g_auto(GStrv) compiler = NULL;
    g_autofree char *found = g_shell_parse_argv(export_compiler(), NULL, &compiler, NULL)
                                 ? g_find_program_in_path(compiler[0])
                                 : NULL;
    if (!found)
        return lab_fail(error, "the compiler '%s' was not found; install it, or name another in CC",
                        export_compiler());
    g_autofree char *path = g_build_filename(folder, "driver.c", NULL);
    if (!g_file_set_contents(path, source, -1, error))
        return false;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, found);
    g_strv_builder_addv(builder, (const char **)compiler + 1);
    g_strv_builder_add_many(builder, "-O2", "driver.c", NULL);
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "TMPDIR", folder, true);
    if (tool_run(builder, (struct tool){folder, environment}, error))
        return true;
    g_prefix_error(error, "the header does not compile with %s: ", export_compiler());
    return false;
}
