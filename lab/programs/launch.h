/* One run of another program, with all the processes that it starts. */
#pragma once

#include "lab/measure/timer/stopwatch.h"

enum launch_output {
    OUTPUT_DIGESTED, /* standard output is digested, and the end of standard error kept */
    OUTPUT_KEPT,     /* the end of both is kept */
    OUTPUT_SHOWN,    /* both are lab's own */
};

struct launch {
    char **argv;
    const char *folder; /* NULL for the current one */
    char **environment;
    const char *input; /* a file; NULL for none */
    double time_limit; /* in seconds; 0 for none */
    enum launch_output output;
    const char *remedy; /* optional: what to do if it fails or crashes */
    /* Optional: called some thousand times a second while it runs, with the time since the last. */
    void (*watch)(void *watcher, double elapsed_ns);
    void *watcher;

    struct timing timing;
    uint64_t digest;
};

#define LAUNCH_ERROR g_quark_from_static_string("launch")
enum launch_error { LAUNCH_NOT_STARTED, LAUNCH_FAILED, LAUNCH_HUNG };

/* Any end but exit code 0 is an error. Its message continues a sentence that names the program. */
bool launch_run(struct launch *launch, GError **error);

/* Splits it as a shell would, and refuses what only a shell could do. */
char **command_words(const char *command, GError **error);
/* The words as one line, quoted where a shell would need it. */
char *command_text(char *const *words);
