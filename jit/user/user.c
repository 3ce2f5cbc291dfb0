#include "jit/user/user.h"

#include <errno.h>
#include <unistd.h>

#include "jit/error.h"

bool user_is_meant(const char *name)
{
    return strpbrk(name, "./:") != NULL;
}

static bool check_file(const char *path, const char *absolute, GError **error)
{
    if (access(path, R_OK) != 0)
        return jit_fail(error, "cannot read the C file '%s': %s", path, g_strerror(errno));
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return jit_fail(error, "'%s' is not an ordinary file; give the path of a C file", path);
    return !strpbrk(absolute, "\"\r\n") ||
           jit_fail(error,
                    "C cannot #include '%s', whose path holds a double quote or a line break; "
                    "rename it",
                    absolute);
}

const char *user_locate(const char *path, GError **error)
{
    g_autofree char *here = g_get_current_dir();
    g_autofree char *absolute =
        g_path_is_absolute(path) ? g_strdup(path) : g_build_filename(here, path, NULL);
    return check_file(path, absolute, error) ? g_intern_string(absolute) : NULL;
}
