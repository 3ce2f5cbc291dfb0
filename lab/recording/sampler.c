#include "lab/recording/sampler.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <unistd.h>

#include "lab/error.h"
#include "lab/programs/launch.h"
#include "lab/recorder/marks.h"

enum { MARKS_BYTES = MARK_SLOTS * sizeof(struct mark), LOOKS_BETWEEN_READINGS = 16 };
enum { PAUSE_NS = 200 * 1000 };

struct sampler {
    const struct mark *marks;
    GArray *times;
    struct watched {
        int32_t thread;
        uint32_t looks;
        double running; /* the part of its time that it did not wait for a core */
    } watched[MARK_SLOTS];
};

struct sampler *sampler_new(const char *path, GError **error)
{
    const int file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    void *marks = file >= 0 && (errno = posix_fallocate(file, 0, MARKS_BYTES)) == 0
                      ? mmap(NULL, MARKS_BYTES, PROT_READ, MAP_SHARED, file, 0)
                      : MAP_FAILED;
    const int problem = errno;
    if (file >= 0)
        close(file);
    if (marks == MAP_FAILED) {
        g_set_error(error, LAB_ERROR, EXIT_ERROR,
                    "cannot make %s: %s; set TMPDIR to a folder with room", path,
                    g_strerror(problem));
        return NULL;
    }
    struct sampler *sampler = g_new0(struct sampler, 1);
    sampler->marks = marks;
    sampler->times = g_array_new(false, false, sizeof(struct site_time));
    return sampler;
}

void sampler_free(struct sampler *sampler)
{
    munmap((void *)sampler->marks, MARKS_BYTES);
    g_array_unref(sampler->times);
    g_free(sampler);
}

/* Looks are spread over wall time, and a share is of CPU time. A thread that died counts for 0. */
static double running_part(int32_t thread)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/schedstat", thread), *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return kill(thread, 0) == 0;
    char *rest;
    const double ran = g_ascii_strtod(text, &rest), waited = g_ascii_strtod(rest, NULL);
    return ran > 0 ? ran / (ran + waited) : 1;
}

static void charge(GArray *times, uint64_t type_id, double ns)
{
    guint i = 0;
    while (i < times->len && g_array_index(times, struct site_time, i).type_id != type_id)
        i++;
    if (i == times->len)
        g_array_append_vals(times, &(struct site_time){type_id, 0}, 1);
    g_array_index(times, struct site_time, i).ns += ns;
}

/* Charges the time since the last look to what each thread is doing. */
static double look(void *context, double elapsed_ns)
{
    struct sampler *sampler = context;
    for (size_t i = 0; i < MARK_SLOTS && sampler->marks[i].thread; i++) {
        const uint64_t site = sampler->marks[i].site;
        struct watched *watched = &sampler->watched[i];
        if (site == MARK_PROGRAM)
            continue;
        if (watched->thread != sampler->marks[i].thread)
            *watched = (struct watched){sampler->marks[i].thread};
        if (watched->looks++ % LOOKS_BETWEEN_READINGS == 0)
            watched->running = running_part(watched->thread);
        charge(sampler->times, site, elapsed_ns * watched->running);
    }
    return PAUSE_NS;
}

const struct watch sampler_watch = {look};

const GArray *sampler_times(const struct sampler *sampler)
{
    return sampler->times;
}
