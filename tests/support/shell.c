#include "tests/support/shell.h"

#include <dirent.h>

char *folder_listing(const char *folder)
{
    struct dirent **entries;
    const int count = scandir(folder, &entries, NULL, alphasort);
    ck_assert_int_ge(count, 0);
    GString *listing = g_string_new(NULL);
    for (int i = 0; i < count; i++) {
        if (!g_str_equal(entries[i]->d_name, ".") && !g_str_equal(entries[i]->d_name, ".."))
            g_string_append_printf(listing, "%s ", entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    return g_string_free(listing, false);
}

struct process run_shell(const char *folder, const char *script)
{
    g_autofree char *scratch = test_new_folder(), *binaries = g_path_get_dirname(LAB_BINARY);
    g_autofree char *path = g_strconcat(binaries, ":", g_getenv("PATH"), NULL);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "PATH", path, true);
    environment = g_environ_setenv(environment, "TMPDIR", scratch, true);
    const struct process process =
        run_program((const char *[]){"env", "-C", folder, "bash", "-c", script, NULL}, environment);
    g_autofree char *left = folder_listing(scratch);
    ck_assert_str_eq(left, "");
    return process;
}

void assert_shell(const char *script, int exit_code, const char *printed)
{
    g_autofree char *folder = test_new_folder();
    g_auto(Process) shell = run_shell(folder, script);
    g_autofree char *all = g_strconcat(shell.err, shell.out, NULL);
    ck_assert_msg(shell.exit_code == exit_code && strstr(all, printed),
                  "%.500s\nshould give %d and '%s', but gave %d and: %.1500s", script, exit_code,
                  printed, shell.exit_code, all);
}
