/* What a build gets that the user's own has not. Recording is one change, and a remedy another. */
#pragma once

#include "lab/files/git.h"
#include "lab/programs/edits.h"

/* All of it is optional but the purpose, and the lists end with NULL. */
struct change {
    const char *purpose;              /* completes "the build ..." */
    const struct commit *commit;      /* whose tracked files replace those of the working tree */
    const GPtrArray *edits;           /* struct edit: to the source, and files to add to it */
    const char *headers;              /* a folder of headers that come before the system's */
    const char *const *flags;         /* for every command of a C or C++ compiler */
    const char *const *libraries;     /* for those that link */
    const char *const *dropped_flags; /* which those commands lose */
    const char *const *settings;      /* NAME=VALUE, for the environment */
};

extern const struct change no_change;

/* Sets each NAME=VALUE in the environment, which it takes over. `settings` may be NULL. */
char **environment_with(char **environment, const char *const *settings);

/* ---- wrappers.c: scripts that stand in for the compilers, and change their commands ---- */

/*
 * Writes them into `folder`, and gives the environment of a build with the change. Each command
 * that they get leaves a file in the folder `logs`.
 */
char **wrappers_write(const char *folder, const char *logs, const struct change *change,
                      char *const *environment, GError **error);
/* The text with each whole path of a compiler replaced by that of a wrapper around it. */
char *wrappers_substitute(const char *folder, const char *text);
