/* Runs a command in the copy that has its turn, and says what it was refused. */
#include "lab/error.h"
#include "lab/files/folder.h"
#include "lab/programs/project.h"

char *project_twin(const struct project *project, const char *path)
{
    return g_strconcat(project->root, path, NULL);
}

char *project_moved(const struct project *project, const char *text)
{
    g_autofree char *as_typed = g_get_current_dir(); /* which may go through a link */
    g_autofree char *real = paths_moved(text, as_typed, project->folder),
                    *copy = project_twin(project, project->confinement.original);
    return paths_moved(real, project->confinement.original, copy);
}

char *project_moved_back(const struct project *project, const char *text)
{
    GString *moved = g_string_new(text);
    g_string_replace(moved, project->root, "", 0);
    return g_string_free(moved, false);
}

static char **with_folder(char **environment, const char *name, const char *start, const char *rest)
{
    g_autofree char *path = g_strconcat(start, rest, NULL);
    return g_environ_setenv(environment, name, path, true);
}

char **project_environment(const struct project *project)
{
    char **environment = git_forget_repository(g_get_environ());
    for (char **each = environment; *each; each++) {
        g_autofree char *users = *each;
        *each = project_moved(project, users);
    }
    g_autofree char *home = g_getenv("HOME") ? realpath(g_getenv("HOME"), NULL) : NULL;
    if (home)
        environment = with_folder(environment, "HOME", project->root, home);
    environment = with_folder(environment, "PWD", project->root, project->folder);
    environment = with_folder(environment, "TMPDIR", project->place, "/tmp");
    return with_folder(environment, "XDG_CACHE_HOME", project->place, "/cache");
}

/* Completes a sentence that names the command. NULL if it was refused nothing. */
static char *refusal_in_words(const struct project *project, const struct guard *guard)
{
    const char *path = guard->refused_read ? guard->refused_read : guard->refused_write;
    if (!path)
        return NULL;
    if (path_is_within(path, project->confinement.original))
        return g_strdup_printf(
            "may not %s %s: it runs in a copy of the project, and cannot reach the original. Name "
            "that file by a relative path",
            guard->refused_read ? "read" : "write", path);
    return g_strdup_printf("may not write %s, which is outside its copy of the project. Allow that "
                           "with --writes=%s (or its folder), or run lab from a folder higher up "
                           "that holds both",
                           path, path);
}

/* `failure` is how the command itself ended. */
static bool judge(const struct project *project, const struct guard *guard,
                  enum strictness strictness, const GError *failure, GError **error)
{
    g_autofree char *refusal = guard ? refusal_in_words(project, guard) : NULL;
    g_autofree char *end = failure ? project_moved_back(project, failure->message) : NULL;
    const bool is_needed = refusal && (guard->refused_read || !guard->refused_cache_only);
    if (failure && !refusal)
        g_set_error_literal(error, failure->domain, failure->code, end);
    else if (failure && !is_needed)
        g_set_error(error, failure->domain, failure->code, "%s\nIt %s", end, refusal);
    else if (failure)
        return lab_fail(error, "%s. It %s", refusal, end);
    else if (is_needed && (strictness == STRICT || guard->refused_read))
        return lab_fail(error, "%s", refusal);
    return !failure;
}

static bool is_labs_own(const char *path, void *context)
{
    const struct project *project = context;
    return g_str_equal(path, project->workspace->scratch) ||
           g_ptr_array_find_with_equal_func(project->confinement.own, path, g_str_equal, NULL);
}

static GHashTable *list_original(const struct project *project)
{
    return folder_list_without(project->confinement.original,
                               (struct omission){is_labs_own, (void *)project});
}

/* Without Landlock, harm can only be noticed. */
static bool check_unchanged(const struct project *project, GHashTable *before, GError **error)
{
    g_autoptr(GHashTable) after = list_original(project);
    g_autoptr(GPtrArray) changes = listing_changes(before, after);
    return changes->len == 0 ||
           lab_fail(error,
                    "changed %s%s in the original folder (%u in all), which this kernel cannot "
                    "prevent; check those files, and name them by relative paths",
                    project->confinement.original, (const char *)changes->pdata[0], changes->len);
}

bool project_launch(const struct project *project, struct launch *launch,
                    enum strictness strictness, GError **error)
{
    struct launch there = *launch;
    g_auto(GStrv) argv = there.argv = g_strdupv(launch->argv);
    for (char **word = argv; *word; word++) {
        g_autofree char *typed = *word;
        *word = project_moved(project, typed);
    }
    g_autofree char *folder = project_twin(project, project->folder);
    there.folder = folder;
    there.confinement = &project->confinement;
    if (launch->guard)
        guard_forget_refusals(launch->guard);
    g_autoptr(GHashTable) before = landlock_is_available() ? NULL : list_original(project);
    g_autoptr(GError) failure = NULL;
    launch_run(&there, &failure);
    launch->timing = there.timing;
    return (!before || check_unchanged(project, before, error)) &&
           judge(project, launch->guard, strictness, failure, error);
}
