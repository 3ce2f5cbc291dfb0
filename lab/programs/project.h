/* The user's program: how it is built, in a copy of its folder, and how it is run. */
#pragma once

#include "lab/flags/arguments.h"
#include "lab/measure/timer/timer.h"
#include "lab/programs/launch.h"

/* For the help of each command that runs a program. */
#define PROGRAM_CAUTION "The program runs many times, side effects included, with your rights."

extern const struct flag_group program_flags;

struct project {
    struct workspace *workspace;
    GPtrArray *steps; /* the build's commands, each as its words; none if there is no build */
    char *folder;     /* the user's */
    /* Every copy takes its turn here, so that all see the same paths and can print the same. */
    char *place;
    char *input;       /* or NULL */
    double time_limit; /* of one run, in seconds */
    uint32_t copies;
};

/* Clear it even after a failure. */
bool project_read(struct project *project, const struct arguments *arguments,
                  const struct method *method, struct workspace *workspace, GError **error);
void project_clear(struct project *project);
typedef struct project Project;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Project, project_clear)

/* What a build gets besides the user's own settings. All of it is optional. */
struct additions {
    const char *purpose;           /* completes "building ..." */
    const char *source;            /* the folder to copy, if not the user's */
    const char *headers;           /* a folder of C++ headers that come before the system's */
    const char *flags, *libraries; /* for every compiler, as a shell would read them */
};

/*
 * Builds a copy from clean, and gives the folder in which it waits for its turn. `program` is the
 * command that will run in it: a stale binary of that name is removed first.
 */
char *project_build(struct project *project, struct additions additions, char *const *program,
                    GError **error);
/* Runs the launch with the project's input: in a copy, or with NULL in the user's folder. */
bool project_run(const struct project *project, const char *copy, struct launch *launch,
                 GError **error);

/* ---- For the build ---- */

/* A word of a command, with its paths as they must be for a command that runs in the copy. */
char *project_path_in_copy(const struct project *project, const char *word);
/* Writes a wrapper for each compiler into the new `folder`, and gives the build's environment. */
char **wrappers_write(const char *folder, const struct additions *additions, GError **error);
/* The text with each whole path of a compiler replaced by that of a wrapper around it. */
char *wrappers_substitute(const char *folder, const struct additions *additions, const char *text);
