/* Copies of git checkouts. The user's own repository is only ever read. */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct commit {
    char *top; /* of the checkout, without links */
    char *id;
    const char *ref; /* as the user gave it */
};

/* Finds `ref` in the repository around `folder`. Clear the commit even after a failure. */
bool commit_find(struct commit *commit, const char *folder, const char *ref, GError **error);
void commit_clear(struct commit *commit);
typedef struct commit Commit;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Commit, commit_clear)

/* Where the history of the checkout at `top` is kept, or NULL if it is no checkout. */
char *git_history_of(const char *top);
/*
 * Gives the folder `copy` a repository of its own, with the branches and the index of the checkout
 * at `top`. It borrows that one's objects, which never change, so a long history costs nothing.
 */
bool git_copy_history(const char *top, const char *copy, GError **error);
/*
 * Makes the tracked files in `copy`, and in its submodules, those of the commit. Files that are the
 * same keep their dates, and untracked ones stay. The copy may be an empty folder.
 */
bool commit_check_out(const struct commit *commit, const char *copy, GError **error);

/* The set of its tracked files, also those of submodules, named as in a listing. NULL if git fails.
 */
GHashTable *git_tracked_names(const char *top);

/* The environment, less what a hook sets to name its own repository. Takes it over. */
char **git_forget_repository(char **environment);
