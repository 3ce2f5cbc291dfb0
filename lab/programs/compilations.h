/* The commands with which a build compiled its sources, as the wrappers saw them. */
#pragma once

#include "lab/programs/copy.h"

/* Its paths are those of the copy in its turn. */
struct compilation {
    char *folder;
    char **argv;  /* the compiler, and the user's own arguments */
    char *source; /* its real path; a command with several is listed for each */
    bool is_cxx;
};

/* Those whose source is still in the copy, which leaves out the probes of `configure`. */
GPtrArray *copy_compilations(const struct copy *copy);
