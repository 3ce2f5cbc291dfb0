/* The side of lab that runs under Callgrind. */
#include "lab/measure/instructions/instructions.h"

#include <valgrind/callgrind.h>

#include "lab/error.h"
#include "workloads/job_file.h"

/* The simulation covers the set-up too, so that the run meets the caches as a timed run does. */
static bool run_counted(struct attempt *attempt, GError **error)
{
    CALLGRIND_START_INSTRUMENTATION;
    if (!attempt_start(attempt, error))
        return false;
    CALLGRIND_TOGGLE_COLLECT;
    const bool ran = attempt->job->workload->run(attempt, error);
    CALLGRIND_TOGGLE_COLLECT;
    return ran;
}

bool callgrind_child_run(GError **error)
{
    if (!RUNNING_ON_VALGRIND)
        return usage_fail(error,
                          CALLGRIND_FLAG " is for lab's own use; give --instructions instead");
    heap_prepare(HEAP_WARM);
    g_autoptr(Job) job = job_file_load_job(CALLGRIND_JOB_FILE, error);
    struct library library;
    struct attempt attempt = {.job = job, .library = &library};
    if (!job || !library_open(&library, CALLGRIND_LIBRARY, 0, error) ||
        !run_counted(&attempt, error))
        return false;
    attempt_conclude(&attempt);
    attempt_stop(&attempt);
    return g_file_set_contents(CALLGRIND_DIGEST, (const char *)&attempt.digest,
                               sizeof attempt.digest, error);
}
