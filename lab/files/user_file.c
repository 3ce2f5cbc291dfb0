#include "lab/files/user_file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "lab/files/signals.h"
#include "lab/files/target.h"
#include "workloads/include/lab_trace.h"

enum { PRIVATE_MODE = S_IRUSR | S_IWUSR };

const struct file_kind trace_kind = {"a trace", "\\Q" LAB_TRACE_MAGIC "\\E", .holds_keys = true};

bool user_file_write_text(FILE *stream, const void *text)
{
    const GString *string = text;
    return fwrite(string->str, 1, string->len, stream) == string->len;
}

static bool is_stream(const struct target *target)
{
    return target->type == TARGET_DEVICE_OR_PIPE || target->type == TARGET_DESCRIPTOR;
}

/* Takes over the descriptor, which is -1, with errno set, if it did not open. */
static bool fill(int descriptor, const struct user_file *file, bool is_durable, GError **error)
{
    FILE *stream = descriptor >= 0 ? fdopen(descriptor, "wb") : NULL;
    if (!stream)
        return target_fail(file, error);
    if (file->write(stream, file->contents) && fflush(stream) == 0 && !ferror(stream) &&
        (!is_durable || fsync(descriptor) == 0))
        return fclose(stream) == 0 || target_fail(file, error);
    target_fail(file, error);
    fclose(stream);
    return false;
}

static bool write_stream(const struct target *target, const struct user_file *file, GError **error)
{
    const int descriptor = target->type == TARGET_DESCRIPTOR
                               ? dup(target->descriptor)
                               : open(file->path, O_WRONLY | O_CLOEXEC | O_NOCTTY);
    struct stat status;
    if (file->kind->holds_keys && fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode))
        fchmod(descriptor, PRIVATE_MODE);
    return fill(descriptor, file, false, error);
}

/* As far as the user's rights and the file system allow. */
static void inherit_access(int draft, const struct stat *old, bool holds_keys)
{
    const bool has_group =
        fchown(draft, old->st_uid, old->st_gid) == 0 || fchown(draft, (uid_t)-1, old->st_gid) == 0;
    if (!holds_keys)
        fchmod(draft, old->st_mode & (has_group ? ACCESSPERMS : S_IRWXU | S_IRWXO));
}

/* Beside the target, because a rename cannot cross file systems. Sets `path` if it opens. */
static int open_draft(const struct target *target, const struct file_kind *kind, char **path)
{
    g_autofree char *folder = g_path_get_dirname(target->path);
    g_autofree char *draft = g_build_filename(folder, ".lab-XXXXXX", NULL);
    const bool replaces = target->type == TARGET_FILE;
    const int descriptor = g_mkstemp_full(
        draft, O_WRONLY | O_CLOEXEC, kind->holds_keys || replaces ? PRIVATE_MODE : DEFFILEMODE);
    if (descriptor < 0)
        return -1;
    if (replaces)
        inherit_access(descriptor, &target->status, kind->holds_keys);
    *path = g_steal_pointer(&draft);
    return descriptor;
}

bool user_file_check(const struct user_file *file, GError **error)
{
    struct target target;
    if (!target_find(&target, file, error))
        return false;
    if (is_stream(&target))
        return true;
    const sigset_t before = signals_hold();
    g_autofree char *path = NULL;
    const int draft = open_draft(&target, file->kind, &path);
    const bool is_possible =
        (draft >= 0 && close(draft) == 0 && unlink(path) == 0) || target_fail(file, error);
    signals_release(&before);
    return is_possible;
}

/* Leaves in `drafts` those that were made and not renamed. */
static bool replace(const struct user_file *files, const struct target *targets, char **drafts,
                    size_t count, GError **error)
{
    for (size_t i = 0; i < count; i++)
        if (!is_stream(&targets[i]) &&
            !fill(open_draft(&targets[i], files[i].kind, &drafts[i]), &files[i], true, error))
            return false;
    /* A large draft takes long enough for something else to arrive at its target. */
    for (size_t i = 0; i < count; i++)
        if (drafts[i] && !target_find(&(struct target){0}, &files[i], error))
            return false;
    for (size_t i = 0; i < count; i++) {
        if (drafts[i] && rename(drafts[i], targets[i].path) != 0)
            return target_fail(&files[i], error);
        g_clear_pointer(&drafts[i], g_free);
    }
    return true;
}

bool user_files_write(const struct user_file *files, size_t count, GError **error)
{
    g_autofree struct target *targets = g_new(struct target, count);
    for (size_t i = 0; i < count; i++)
        if (!target_find(&targets[i], &files[i], error))
            return false;
    /* A pipe may wait for ever, so signals are not held for it. */
    for (size_t i = 0; i < count; i++)
        if (is_stream(&targets[i]) && !write_stream(&targets[i], &files[i], error))
            return false;

    const sigset_t before = signals_hold();
    g_autofree char **drafts = g_new0(char *, count);
    const bool is_replaced = replace(files, targets, drafts, count, error);
    for (size_t i = 0; i < count; i++) {
        if (drafts[i])
            unlink(drafts[i]);
        g_free(drafts[i]);
    }
    signals_release(&before);
    return is_replaced;
}
