#include "lab/recorder/caller.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

#include "lab/recorder/addresses.h"
#include "lab/recorder/inside.h"

/* They are too large for the stack of a small thread. */
struct paths {
    char module[PATH_MAX], link[PATH_MAX];
};

/* The loader knows the program itself only by the name that it was called with. */
static bool is_program(const Dl_info *place)
{
    Dl_info program;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    return dladdr((void *)getauxval(AT_PHDR), &program) && program.dli_fbase == place->dli_fbase;
}

/* A link takes no descriptor. If it cannot be made, the site keeps the name that it has. */
void caller_report(const Dl_info *place, const char *site_name)
{
    const int problem = errno;
    struct paths *paths = private_memory(sizeof *paths);
    if (paths && realpath(is_program(place) ? "/proc/self/exe" : place->dli_fname, paths->module)) {
        const char *library = recorder_path();
        snprintf(paths->link, sizeof paths->link, "%.*s" CALLER_PREFIX "%s",
                 (int)(basename(library) - library), library, site_name);
        symlink(paths->module, paths->link);
    }
    if (paths)
        munmap(paths, sizeof *paths);
    errno = problem;
}
