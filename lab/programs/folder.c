#include "lab/programs/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <fts.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "lab/error.h"

static const struct timespec LONG_AGO = {315532800};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FTS, fts_close)

static FTS *walk(const char *path)
{
    return fts_open((char *[]){(char *)path, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
}

static FTSENT *next_entry(FTS *tree, const char *left_out)
{
    FTSENT *entry;
    while ((entry = fts_read(tree)) && g_strcmp0(entry->fts_path, left_out) == 0)
        fts_set(tree, entry, FTS_SKIP);
    return entry;
}

static bool check_size(const char *path, const char *left_out, GError **error)
{
    g_autoptr(FTS) tree = walk(path);
    uint64_t files = 0, bytes = 0;
    for (const FTSENT *entry; (entry = next_entry(tree, left_out));) {
        files += entry->fts_info != FTS_DP;
        bytes += entry->fts_info == FTS_F ? (uint64_t)entry->fts_statp->st_size : 0;
        if (files > MAX_FOLDER_FILES || bytes > MAX_FOLDER_GB * UINT64_C(1000000000))
            return lab_fail(error,
                            "%s has more than %d GB or %d files, the limit for a folder that is "
                            "copied for each build; run lab in the project's own folder, and keep "
                            "large inputs outside it",
                            path, MAX_FOLDER_GB, MAX_FOLDER_FILES);
    }
    return true;
}

bool file_is_compiled(const char *path)
{
    char start[5] = {0};
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    const bool is_read = file >= 0 && read(file, start, 4) == 4;
    if (file >= 0)
        close(file);
    return is_read && g_strv_contains((const char *[]){"\177ELF", "!<ar", "!<th", "BC\xc0\xde",
                                                       "gpch", "CPCH", NULL},
                                      start);
}

static bool copy_file(const FTSENT *entry, const char *to, bool ages)
{
    const struct stat *status = entry->fts_statp;
    const int source = open(entry->fts_path, O_RDONLY | O_CLOEXEC);
    if (source < 0)
        return false;
    const int copy =
        open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, (status->st_mode & 0777) | 0600);
    ssize_t sent = -1;
    while (copy >= 0 && (sent = sendfile(copy, source, NULL, 1 << 30)) > 0)
        ;
    const struct timespec time = ages && file_is_compiled(to) ? LONG_AGO : status->st_mtim;
    const bool is_copied = sent == 0 && futimens(copy, (struct timespec[]){time, time}) == 0;
    close(source);
    return copy >= 0 && close(copy) == 0 && is_copied;
}

/* A link into the folder points into the copy, and any other where it did. */
static bool copy_link(const char *link, const char *copy, const char *from, const char *to)
{
    g_autofree char *target = g_file_read_link(link, NULL), *folder = g_path_get_dirname(link);
    if (!target)
        return false;
    g_autofree char *absolute = g_canonicalize_filename(target, folder);
    g_autofree char *moved = paths_moved(absolute, from, to);
    const bool stays = !g_path_is_absolute(target) && !g_str_equal(moved, absolute);
    return symlink(stays ? target : moved, copy) == 0;
}

/* As they are, these would compile the originals, and write among them. */
static bool redirect_rules(const FTSENT *entry, const char *copy, const char *from, const char *to)
{
    g_autofree char *rules = NULL;
    size_t length;
    if (!g_regex_match_simple(
            "^((GNU)?[Mm]akefile.*|config\\.status|.*\\.(mk|make?|ninja|d|Pl?o))$", entry->fts_name,
            G_REGEX_RAW, 0) ||
        !g_file_get_contents(copy, &rules, &length, NULL) || strlen(rules) != length ||
        !strstr(rules, from))
        return true;
    g_autofree char *moved = paths_moved(rules, from, to);
    const struct timespec time = entry->fts_statp->st_mtim;
    return g_file_set_contents_full(copy, moved, -1, G_FILE_SET_CONTENTS_CONSISTENT,
                                    (int)(entry->fts_statp->st_mode & ACCESSPERMS) | 0600, NULL) &&
           utimensat(AT_FDCWD, copy, (struct timespec[]){time, time}, 0) == 0;
}

static bool copy_tree(const char *from, const char *to, const char *left_out, GPtrArray *configured,
                      GError **error)
{
    g_autoptr(FTS) tree = walk(from);
    for (const FTSENT *entry; (entry = next_entry(tree, left_out));) {
        g_autofree char *copy = g_strconcat(to, entry->fts_path + strlen(from), NULL);
        errno = entry->fts_errno;
        bool is_copied = errno == 0; /* pipes, sockets and devices are left out */
        if (entry->fts_info == FTS_D)
            is_copied = g_mkdir_with_parents(copy, 0700) == 0;
        else if (entry->fts_info == FTS_F)
            is_copied = copy_file(entry, copy, configured != NULL) &&
                        (!configured || redirect_rules(entry, copy, from, to));
        else if (entry->fts_info == FTS_SL)
            is_copied = copy_link(entry->fts_path, copy, from, to);
        if (!is_copied)
            return lab_fail(
                error,
                "cannot copy %s to %s: %s; make it readable, or set TMPDIR to a folder with room",
                entry->fts_path, to, g_strerror(errno));
        if (configured && entry->fts_info == FTS_F &&
            (g_str_equal(entry->fts_name, "CMakeCache.txt") ||
             g_str_equal(entry->fts_name, "meson-info.json")))
            g_ptr_array_add(configured, g_steal_pointer(&copy));
    }
    return true;
}

bool folder_copy(const char *from, const char *to, const char *left_out, GPtrArray *configured,
                 GError **error)
{
    return check_size(from, left_out, error) && copy_tree(from, to, left_out, configured, error);
}

bool folder_copy_entry(const char *from, const char *to, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(to);
    g_mkdir_with_parents(parent, 0700);
    return copy_tree(from, to, NULL, NULL, error);
}

void folder_remove(const char *path)
{
    g_autoptr(FTS) tree = walk(path);
    for (const FTSENT *entry; (entry = fts_read(tree));)
        if (entry->fts_info == FTS_D) /* a build may leave folders that are read-only */
            chmod(entry->fts_path, 0700);
        else
            remove(entry->fts_path);
}

uint64_t folder_digest_since(const char *path, int64_t time)
{
    g_autoptr(FTS) tree = walk(path);
    uint64_t digest = 0;
    for (const FTSENT *entry; (entry = fts_read(tree));) {
        const struct timespec *changed = &entry->fts_statp->st_ctim;
        if (entry->fts_info != FTS_F ||
            changed->tv_sec * G_USEC_PER_SEC + changed->tv_nsec / 1000 < time)
            continue;
        g_autoptr(GMappedFile) file = g_mapped_file_new(entry->fts_path, false, NULL);
        const char *name = entry->fts_path + strlen(path);
        if (file)
            digest += XXH3_64bits_withSeed(g_mapped_file_get_contents(file),
                                           g_mapped_file_get_length(file),
                                           XXH3_64bits(name, strlen(name)));
    }
    return digest;
}

char *paths_moved(const char *text, const char *from, const char *to)
{
    g_autofree char *escaped = g_regex_escape_string(from, -1);
    g_autofree char *pattern =
        g_strdup_printf("(?:(?<![\\w./-])|(?<=-[IL]))%s(?![\\w.+~-])", escaped);
    g_autoptr(GRegex) mention = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    return g_regex_replace_literal(mention, text, -1, 0, to, 0, NULL);
}
