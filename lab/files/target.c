#include "lab/files/target.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <unistd.h>

#include "lab/error.h"

enum { MOST_LINKS = 40, SIGNATURE_BYTES = 1 << 20 };

bool target_fail(const struct user_file *file, GError **error)
{
    return lab_fail(error, "--%s: cannot write '%s': %s; write elsewhere", file->flag, file->path,
                    g_strerror(errno));
}

static bool refuse(const struct user_file *file, const char *problem, GError **error)
{
    return lab_fail(error,
                    "--%s: '%s' %s, so it is left as it is; write elsewhere, or move it away",
                    file->flag, file->path, problem);
}

static bool lists_own_descriptors(const char *folder)
{
    g_autofree char *real = realpath(folder, NULL), *own = realpath("/proc/self/fd", NULL);
    return real && g_strcmp0(real, own) == 0;
}

/* realpath would not do: the last link may lead to a file that is yet to be made. */
static void follow_links(struct target *target, const char *given)
{
    g_autofree char *path = g_strdup(given);
    for (uint32_t links = 0; links < MOST_LINKS; links++) {
        g_autofree char *next = g_file_read_link(path, NULL), *folder = g_path_get_dirname(path);
        if (!next)
            break;
        if (lists_own_descriptors(folder)) {
            target->type = TARGET_DESCRIPTOR;
            target->descriptor = (int)strtol(path + strlen(folder) + 1, NULL, 10);
            break;
        }
        g_free(path);
        path = g_path_is_absolute(next) ? g_strdup(next) : g_build_filename(folder, next, NULL);
    }
    g_strlcpy(target->path, path, sizeof target->path);
}

/* It quotes nothing, since the file may be private and the message may end up in a log. */
static const char *describe(const char *start, size_t length)
{
    if (g_str_has_prefix(start, "\177ELF"))
        return "a compiled program";
    return memchr(start, '\0', length) ? "other data" : "other text";
}

static bool check_kind(const struct target *target, const struct user_file *file, GError **error)
{
    FILE *old = fopen(target->path, "rbe");
    if (!old)
        return refuse(file, "cannot be read to see what it holds", error);
    g_autofree char *start = g_malloc0(SIGNATURE_BYTES + 1);
    const size_t length = fread(start, 1, SIGNATURE_BYTES, old);
    fclose(old);
    g_autoptr(GRegex) signature =
        g_regex_new(file->kind->signature, G_REGEX_RAW | G_REGEX_ANCHORED, 0, NULL);
    if (g_regex_match_full(signature, start, (gssize)length, 0, 0, NULL, NULL))
        return true;
    g_autofree char *size = g_format_size((uint64_t)target->status.st_size);
    g_autofree char *problem = g_strdup_printf("holds %s (%s) and is not %s",
                                               describe(start, length), size, file->kind->name);
    return refuse(file, problem, error);
}

static bool check_file(const struct target *target, const struct user_file *file, GError **error)
{
    /* Neither a rename nor root would be stopped by the mode, but it says what the user wants. */
    if (!(target->status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)))
        return refuse(file, "is read-only", error);
    if (access(target->path, W_OK) != 0)
        return target_fail(file, error);
    return target->status.st_size == 0 || check_kind(target, file, error);
}

bool target_find(struct target *target, const struct user_file *file, GError **error)
{
    *target = (struct target){TARGET_ABSENT};
    if (!*file->path || g_str_equal(file->path, "-"))
        return usage_fail(error, "--%s: '%s' is not a file; name the file to write", file->flag,
                          file->path);
    follow_links(target, file->path);
    if (target->type == TARGET_DESCRIPTOR)
        return (fcntl(target->descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY ||
               refuse(file, "is open only for reading", error);
    if (stat(file->path, &target->status) != 0)
        return errno == ENOENT || target_fail(file, error);
    switch (target->status.st_mode & S_IFMT) {
    case S_IFREG:
        target->type = TARGET_FILE;
        return check_file(target, file, error);
    case S_IFCHR:
    case S_IFIFO:
        target->type = TARGET_DEVICE_OR_PIPE;
        return access(file->path, W_OK) == 0 || target_fail(file, error);
    case S_IFDIR:
        return refuse(file, "is a folder", error);
    default:
        return refuse(file, "is a disk or a socket", error);
    }
}
