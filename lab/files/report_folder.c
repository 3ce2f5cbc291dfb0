#include "lab/files/files.h"

#include <errno.h>

#include "lab/error.h"
#include "lab/files/user_file.h"
#include "reports/formats/format.h"

#define PROFILES "callgrind"

static const struct file_kind PROFILE_KIND = {"a profile of Callgrind's", "# callgrind format\n"};

static bool make_folder(const char *folder, GError **error)
{
    return g_mkdir_with_parents(folder, 0777) == 0 ||
           lab_fail(error, "--out: cannot write in '%s': %s; name another folder", folder,
                    g_strerror(errno));
}

static struct file_kind kind_of(const struct format *format)
{
    return (struct file_kind){"a report of lab's", format->signature};
}

bool report_folder_check(const char *folder, GError **error)
{
    if (!*folder)
        return usage_fail(error, "--out: the name is empty; give a folder, such as lab-report");
    if (!make_folder(folder, error))
        return false;
    for (const struct format *const *format = formats; *format; format++) {
        g_autofree char *path = g_build_filename(folder, (*format)->file, NULL);
        const struct file_kind kind = kind_of(*format);
        if ((*format)->file && !user_file_check(&(struct user_file){"out", path, &kind}, error))
            return false;
    }
    return true;
}

static void clear_report(void *data)
{
    const struct user_file *file = data;
    g_free((char *)file->path);
    g_free((struct file_kind *)file->kind);
    g_string_free((GString *)file->contents, true);
}

bool report_folder_write(const char *folder, const struct run *run, GError **error)
{
    g_autoptr(GArray) files = g_array_new(false, false, sizeof(struct user_file));
    g_array_set_clear_func(files, clear_report);
    for (const struct format *const *format = formats; *format; format++) {
        if (!(*format)->file)
            continue;
        GString *text = g_string_new(NULL);
        (*format)->write(text, run, (struct style){.colour = false});
        const struct file_kind kind = kind_of(*format);
        const struct user_file file = {"out", g_build_filename(folder, (*format)->file, NULL),
                                       g_memdup2(&kind, sizeof kind), user_file_write_text, text};
        g_array_append_val(files, file);
    }
    return make_folder(folder, error) &&
           user_files_write((const struct user_file *)files->data, files->len, error);
}

bool report_folder_check_profile(const char *folder, const char *name, GError **error)
{
    g_autofree char *profiles = g_build_filename(folder, PROFILES, NULL),
                    *path = g_build_filename(profiles, name, NULL);
    return make_folder(profiles, error) &&
           user_file_check(&(struct user_file){"out", path, &PROFILE_KIND}, error);
}

bool report_folder_write_profile(const char *folder, const char *name, const char *profile,
                                 GError **error)
{
    g_autofree char *path = g_build_filename(folder, PROFILES, name, NULL);
    g_autoptr(GString) text = g_string_new(profile);
    const struct user_file file = {"out", path, &PROFILE_KIND, user_file_write_text, text};
    return user_files_write(&file, 1, error);
}
