/* Gives each thread its mark in a sampled run. */
#include "lab/recorder/marks.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include "lab/recorder/inside.h"

static struct mark *marks, spare;
PER_THREAD volatile uint64_t *marks_taken;

static void forget_own(void)
{
    marks_taken = NULL;
}

int marks_are_sampled(void)
{
    static int has_looked;
    if (has_looked)
        return marks != NULL;
    const int saved = errno;
    marks = shared_file_map(MARKS_FILE, MARK_SLOTS * sizeof *marks);
    if (marks)
        pthread_atfork(NULL, NULL, forget_own);
    has_looked = 1;
    errno = saved;
    return marks != NULL;
}

__attribute__((noinline)) static struct mark *take_mark(void)
{
    const int saved = errno;
    struct mark *taken = &spare;
    for (struct mark *mark = marks; taken == &spare && mark < marks + MARK_SLOTS; mark++) {
        const int32_t thread = mark->thread;
        if ((!thread || thread == gettid() || (kill(thread, 0) != 0 && errno == ESRCH)) &&
            __sync_bool_compare_and_swap(&mark->thread, thread, gettid()))
            taken = mark;
    }
    taken->site = MARK_PROGRAM;
    errno = saved;
    return taken;
}

volatile uint64_t *marks_own(void)
{
    if (!marks_taken)
        marks_taken = &take_mark()->site;
    return marks_taken;
}
