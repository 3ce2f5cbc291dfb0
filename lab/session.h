/* What a command has to work with. */
#pragma once

#include "lab/error.h"
#include "lab/options/arguments.h"
#include "lab/progress.h"
#include "reports/results.h"

struct session {
    char **argv;
    const struct arguments *arguments;
    const char *scratch; /* a folder that is removed afterwards, if the command generates code */
    uint64_t seed;
    struct progress progress;
    enum exit_code exit_code; /* for a command that returns true */
};

extern const struct flag_group seed_flags;

bool session_read_flags(struct session *session, GError **error);
/* An empty run that knows this command and this machine. */
struct run *session_new_run(const struct session *session);
