/* A commit's files, through an index of our own: `git archive` would obey export-ignore. */
#include "lab/error.h"
#include "lab/files/files.h"

/* What git printed, less the last line break. A hook's variables would name another repository. */
static char *run_git(const char *const *argv, const char *index, GError **error)
{
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "GIT_INDEX_FILE", index, true);
    environment = g_environ_unsetenv(g_environ_unsetenv(environment, "GIT_DIR"), "GIT_WORK_TREE");
    g_autofree char *out = NULL, *complaint = NULL;
    int status;
    if (!g_spawn_sync(NULL, (char **)argv, environment, G_SPAWN_SEARCH_PATH, NULL, NULL, &out,
                      &complaint, &status, NULL))
        g_set_error(error, LAB_ERROR, EXIT_ERROR, "git cannot be run; install the package git");
    else if (status != 0)
        g_set_error(error, LAB_ERROR, EXIT_ERROR, "git says: %s", g_strchomp(complaint));
    else
        return g_strndup(out, strlen(out) - (g_str_has_suffix(out, "\n") ? 1 : 0));
    return NULL;
}

#define git(folder, index, error, ...)                                                 \
    run_git((const char *[]){"git", "-C", folder, "-c", "core.splitIndex=false", "-c", \
                             "core.quotePath=false", __VA_ARGS__, NULL},               \
            index, error)

static bool write_tree(const char *top, const char *commit, const char *into, const char *index,
                       GError **error)
{
    g_autofree char *prefix = g_strconcat("--prefix=", into, "/", NULL);
    g_autofree char *read = git(top, index, error, "read-tree", "--no-recurse-submodules", commit);
    g_autofree char *written =
        read ? git(top, index, error, "checkout-index", "--all", prefix) : NULL;
    g_autofree char *listing = written ? git(top, index, error, "ls-files", "--stage") : NULL;
    if (!listing)
        return false;
    /* A submodule that is not at hand stays empty, as it does in a clone. */
    g_auto(GStrv) entries = g_regex_split_simple("^160000 (\\w+) 0\t(.*)$", listing,
                                                 G_REGEX_MULTILINE | G_REGEX_RAW, 0);
    for (char **entry = entries; entry[0] && entry[1] && entry[2]; entry += 3) {
        g_autofree char *from = g_build_filename(top, entry[2], NULL),
                        *to = g_build_filename(into, entry[2], NULL);
        write_tree(from, entry[1], to, index, NULL);
    }
    return true;
}

char *git_checkout(const char *folder, const char *ref, const char *scratch, GError **error)
{
    g_autofree char *unique = g_uuid_string_random(),
                    *into = g_canonicalize_filename(unique, scratch),
                    *index = g_strconcat(into, ".index", NULL),
                    *wanted = g_strconcat(ref, "^{commit}", NULL);
    g_autofree char *top = git(folder, index, error, "rev-parse", "--show-toplevel");
    g_autofree char *inner = top ? git(folder, index, error, "rev-parse", "--show-prefix") : NULL;
    g_autofree char *commit =
        inner ? git(top, index, NULL, "rev-parse", "--verify", "--end-of-options", wanted) : NULL;
    if (inner && !commit)
        g_set_error(
            error, LAB_ERROR, EXIT_ERROR,
            "git knows no such commit; check the name, or fetch it if the clone is shallow");
    if (commit && write_tree(top, commit, into, index, error))
        return g_build_filename(into, inner, NULL);
    g_prefix_error(error, "--base: cannot take '%s' for %s: ", ref, folder);
    return NULL;
}
