/*
 * Runs a command in a worker process with a scratch folder. However the worker ends, the supervisor
 * ends all its descendants and removes the folder, so only lab/programs/launch.c handles Ctrl-C
 * too.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

struct supervision {
    char *scratch;
    bool is_worker;
    /* For the supervisor: how the worker ended. */
    int exit_code;
    int signal; /* the one that interrupted the run, or 0 */
};

/* Returns twice: at once in the worker, and in the supervisor when all is cleaned up. */
bool supervise(struct supervision *supervision, GError **error);
