/* The cheap measurement: one build, at one alignment, run a few times in one process. */
#include <math.h>
#include <time.h>

#include "jit/memory_account.h"
#include "lab/pick/pick.h"

/* A candidate is stopped once it has taken this much more CPU time than the best one. */
static const double HOPELESS_FACTOR = 4, HOPELESS_SECONDS = 0.05;

/* Shared with the child. */
struct screening_task {
    const struct scaled_job *scaled;
    struct variant_subject *subject;
    enum heap heap;
    struct screening screening;
};

void screen_compile(struct pick *pick, struct pick_candidate *const *candidates, size_t count,
                    const struct job *job)
{
    g_autoptr(GPtrArray) builds = g_ptr_array_new();
    for (size_t i = 0; i < count; i++) {
        struct build *build = &candidates[i]->build;
        if (!build->path) {
            *build =
                (struct build){.variant = &candidates[i]->variant, .program = job_program(job)};
            g_ptr_array_add(builds, build);
        }
    }
    if (builds->len == 0)
        return;
    const double started = pick_clock();
    compile_builds((struct build **)builds->pdata, builds->len, pick->workspace->scratch, NULL,
                   NULL);
    const guint cores = g_get_num_processors(), waves = (builds->len + cores - 1) / cores;
    const double each = (pick_clock() - started) / (waves * cores);
    pick->compile_seconds =
        pick->compile_seconds > 0 ? (3 * pick->compile_seconds + each) / 4 : each;
}

/* The limit is on CPU time, so that a busy machine does not condemn a sound candidate. */
static void stop_when_hopeless(const struct screening *best)
{
    const double seconds = HOPELESS_FACTOR * best->cpu_seconds + HOPELESS_SECONDS;
    const struct itimerspec limit = {.it_value = {(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)}};
    timer_t timer;
    if (best->end == SCREENING_TIMED && timer_create(CLOCK_PROCESS_CPUTIME_ID, NULL, &timer) == 0)
        timer_settime(timer, 0, &limit, NULL);
}

static bool run_repeatedly(struct screening_task *task, GError **error)
{
    struct screening *screening = &task->screening;
    for (uint32_t run = 0; run < task->scaled->runs; run++) {
        const double started = pick_clock();
        struct timing taken;
        if (task->heap == HEAP_COLD)
            heap_release();
        if (!subject_run(&task->subject->subject, 0, &taken, error))
            return false;
        screening->again_seconds = pick_clock() - started;
        if (run == 0)
            screening->first_seconds = screening->again_seconds;
        screening->ns = run == 0 ? taken.cpu_ns : MIN(screening->ns, taken.cpu_ns);
    }
    return true;
}

static bool run_in_child(void *context, GError **error)
{
    struct screening_task *task = context;
    struct variant_subject *subject = task->subject;
    heap_prepare(task->heap);
    stop_when_hopeless(&task->scaled->best);
    if (!subject->subject.load(&subject->subject, 0, error))
        return false;
    const bool ran = run_repeatedly(task, error);
    const uint64_t *account = subject->libraries[0].account;
    task->screening.bytes = (double)account[ACCOUNT_PEAK];
    if (ran)
        task->screening.end = SCREENING_TIMED;
    else if (account[ACCOUNT_REFUSED] > 0)
        task->screening.end = SCREENING_TOO_LARGE;
    return ran;
}

static enum screening_end outcome_of(const struct child *child, const struct screening *screening,
                                     bool is_late)
{
    if (child->end == CHILD_TIMED_OUT)
        return is_late ? SCREENING_UNTRIED : SCREENING_TOO_SLOW;
    return screening->end == SCREENING_UNTRIED ? SCREENING_FAILED : screening->end;
}

/* Noise only ever adds time, so of two screenings the faster stands. A failure always does. */
static void keep_screening(struct screening *kept, struct screening fresh)
{
    if (kept->end != SCREENING_TIMED || fresh.end == SCREENING_FAILED ||
        (fresh.end == SCREENING_TIMED && fresh.ns < kept->ns))
        *kept = fresh;
}

bool screen_run(struct pick *pick, struct pick_candidate *candidate, enum scale scale,
                double seconds, GError **error)
{
    struct scaled_job *scaled = &pick->jobs[scale];
    g_clear_pointer(&candidate->problem, g_free);
    if (candidate->build.problem) {
        candidate->screenings[scale].end = SCREENING_FAILED;
        candidate->problem = g_strconcat("did not compile: ", candidate->build.problem, NULL);
        return true;
    }
    uint64_t digest;
    if (!scaled->job->workload->expect(scaled->job, &candidate->variant, &digest, error))
        return false;
    struct screening_task *task = child_shared_new(sizeof *task);
    struct variant_subject *subject =
        variant_subject_new(&candidate->variant, scaled->job, pick->method.max_memory);
    subject->timed[0].path = candidate->build.path;
    subject->subject.digest = digest;
    subject->subject.keeps_state = scaled->job->worth_rewinding;

    *task = (struct screening_task){scaled, subject, heap_for(pick->method.heap, scaled->job)};
    struct child child = {.work = run_in_child, .context = task, .time_limit = seconds};
    const double started = pick_clock();
    children_run(&child, 1, 1, NULL, NULL);
    struct screening screening = task->screening;
    child_shared_free(task, sizeof *task);
    subject->timed[0].path = NULL; /* the build stays the candidate's */
    variant_subject_free(subject);

    screening.end = outcome_of(&child, &screening, pick_clock() - started >= seconds);
    screening.cpu_seconds = child.cpu_ns / 1e9;
    if (candidate->hides_memory)
        screening.bytes = INFINITY;
    candidate->problem = child.message;
    if (screening.end == SCREENING_FAILED && !child.message)
        candidate->problem = g_strdup("it called exit");
    keep_screening(&candidate->screenings[scale], screening);
    if (screening.end == SCREENING_TIMED)
        keep_screening(&scaled->best, screening);
    return true;
}
