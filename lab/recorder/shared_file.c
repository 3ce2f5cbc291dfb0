/*
 * Maps the files that a program shares with lab. Each is opened once, before main. After that the
 * program may change its user or its root, lower its limits or cancel a thread: mapping more of a
 * file takes no path, no descriptor and no write, and is no point of cancellation.
 */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lab/recorder/inside.h"
#include "lab/recorder/spool.h"

/* It is kept from the start, since dladdr takes a lock that a fork may leave locked. */
const char *recorder_path(void)
{
    static Dl_info library;
    if (!library.dli_fname)
        dladdr(&library, &library);
    return library.dli_fname;
}

void *shared_file_map(const char *name, size_t size)
{
    char path[PATH_MAX];
    const char *library = recorder_path();
    snprintf(path, sizeof path, "%.*s%s", (int)(basename(library) - library), library, name);
    const int file = open(path, O_RDWR | O_CLOEXEC);
    if (file < 0)
        return NULL;
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    return memory == MAP_FAILED ? NULL : memory;
}

/*
 * With an old size of zero, mremap maps the same file again from the same place, at any length. All
 * but the end is dropped. Where the program's addresses are limited, it goes in shorter steps.
 */
static char *map_at_distance(void *mapped, size_t distance, size_t size)
{
    char *again = mremap(mapped, 0, distance + size, MREMAP_MAYMOVE);
    if (again != MAP_FAILED) {
        munmap(again, distance);
        return again + distance;
    }
    const size_t half = distance / 2 / SPOOL_PAGE * SPOOL_PAGE;
    char *midway = half > size ? map_at_distance(mapped, half, SPOOL_PAGE) : NULL;
    if (!midway)
        return NULL;
    char *end = map_at_distance(midway, distance - half, size);
    munmap(midway, SPOOL_PAGE);
    return end;
}

void *shared_file_map_further(void *mapped, size_t distance, size_t size)
{
    char *at = map_at_distance(mapped, distance, size);
    /* On a full disk a store would raise SIGBUS, so the blocks are taken first (from Linux 5.14).
     */
    if (!at || madvise(at, size, MADV_POPULATE_WRITE) == 0 || errno == EINVAL)
        return at;
    errno = errno == EFAULT ? ENOSPC : errno;
    munmap(at, size);
    return NULL;
}
