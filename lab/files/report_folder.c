#include "lab/files/files.h"

#include <errno.h>
#include <stdio.h>

#include "lab/error.h"
#include "reports/formats/format.h"

/* Inside the folder, because a rename cannot cross file systems. */
static char *make_staging(const char *folder, GError **error)
{
    g_autofree char *staging = g_build_filename(folder, ".lab-XXXXXX", NULL);
    if (g_mkdir_with_parents(folder, 0777) == 0 && g_mkdtemp(staging))
        return g_steal_pointer(&staging);
    g_set_error(error, LAB_ERROR, EXIT_ERROR,
                "--out: cannot write in '%s': %s; name another folder", folder, g_strerror(errno));
    return NULL;
}

static void remove_staging(const char *staging)
{
    for (const struct format *const *format = formats; *format; format++) {
        g_autofree char *path = g_build_filename(staging, (*format)->file, NULL);
        if ((*format)->file)
            remove(path);
    }
    remove(staging);
}

bool report_folder_check(const char *folder, GError **error)
{
    if (!*folder)
        return usage_fail(error, "--out: the name is empty; give a folder, such as lab-report");
    for (const struct format *const *format = formats; *format; format++) {
        g_autofree char *path = g_build_filename(folder, (*format)->file, NULL);
        if ((*format)->file && g_file_test(path, G_FILE_TEST_IS_DIR))
            return lab_fail(error, "--out: '%s' is a folder; remove it, or write elsewhere", path);
    }
    g_autofree char *staging = make_staging(folder, error);
    if (staging)
        remove(staging);
    return staging != NULL;
}

static bool stage(const char *staging, const struct format *format, const struct run *run,
                  GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    format->write(text, run, (struct style){.colour = false});
    g_autofree char *path = g_build_filename(staging, format->file, NULL);
    return g_file_set_contents_full(path, text->str, (gssize)text->len, G_FILE_SET_CONTENTS_DURABLE,
                                    0666, error);
}

static bool publish(const char *staging, const char *folder, const char *file, GError **error)
{
    g_autofree char *from = g_build_filename(staging, file, NULL);
    g_autofree char *to = g_build_filename(folder, file, NULL);
    return rename(from, to) == 0 ||
           lab_fail(error, "cannot replace '%s': %s", to, g_strerror(errno));
}

static bool replace_files(const char *staging, const char *folder, const struct run *run,
                          GError **error)
{
    for (const struct format *const *format = formats; *format; format++) {
        if ((*format)->file && !stage(staging, *format, run, error)) {
            g_prefix_error(error, "--out: '%s' is left as it was: ", folder);
            return false;
        }
    }
    for (const struct format *const *format = formats; *format; format++)
        if ((*format)->file && !publish(staging, folder, (*format)->file, error))
            return false;
    return true;
}

bool report_folder_write(const char *folder, const struct run *run, GError **error)
{
    const sigset_t before = signals_hold();
    g_autofree char *staging = make_staging(folder, error);
    const bool replaced = staging && replace_files(staging, folder, run, error);
    if (staging)
        remove_staging(staging);
    signals_release(&before);
    return replaced;
}
