/* The cheap measurement: one build, at one alignment, run a few times in one process. */
#include <math.h>
#include <time.h>

#include "jit/memory_account.h"
#include "lab/measure/stopwatch.h"
#include "lab/measure/verify.h"
#include "lab/pick/pick.h"

/* A candidate is stopped once it has taken this much more CPU time than the best one. */
static const double HOPELESS_FACTOR = 4, HOPELESS_SECONDS = 0.05;

/* Shared with the child. */
struct screening {
    const struct track *track;
    const char *library;
    uint64_t max_memory, digest;
    struct screening_result timing;
};

void screen_compile(struct pick *pick, struct candidate *const *candidates, size_t count,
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
    compile_builds((struct build **)builds->pdata, builds->len, pick->session->scratch, NULL, NULL);
    const guint cores = g_get_num_processors(), waves = (builds->len + cores - 1) / cores;
    const double each = (pick_clock() - started) / (waves * cores);
    pick->compile_seconds =
        pick->compile_seconds > 0 ? (3 * pick->compile_seconds + each) / 4 : each;
}

/* The limit is on CPU time, so that a busy machine does not condemn a sound candidate. */
static void stop_when_hopeless(const struct screening_result *best)
{
    const double seconds = HOPELESS_FACTOR * best->cpu_seconds + HOPELESS_SECONDS;
    const struct itimerspec limit = {.it_value = {(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)}};
    timer_t timer;
    if (best->outcome == OUTCOME_TIMED && timer_create(CLOCK_PROCESS_CPUTIME_ID, NULL, &timer) == 0)
        timer_settime(timer, 0, &limit, NULL);
}

static bool run_repeatedly(struct screening *screening, const struct library *library,
                           GError **error)
{
    const struct job *job = screening->track->job;
    struct screening_result *timing = &screening->timing;
    struct attempt attempt = {.job = job, .library = library};
    for (uint32_t run = 0; run < screening->track->runs; run++) {
        const double started = pick_clock();
        struct timing taken;
        if (!attempt_start_or_rewind(&attempt, error) || !stopwatch_run(&attempt, &taken, error) ||
            !verify_digest(&(struct contender){.digest = screening->digest}, attempt.digest, error))
            return false;
        if (!job->worth_rewinding)
            attempt_stop(&attempt);
        timing->again_seconds = pick_clock() - started;
        if (run == 0)
            timing->first_seconds = timing->again_seconds;
        timing->ns = run == 0 ? taken.cpu_ns : MIN(timing->ns, taken.cpu_ns);
    }
    return true;
}

static bool run_in_child(void *context, GError **error)
{
    struct screening *screening = context;
    struct library library;
    stopwatch_prepare();
    stop_when_hopeless(&screening->track->best);
    if (!library_open(&library, screening->library, screening->max_memory, error))
        return false;
    const bool ran = run_repeatedly(screening, &library, error);
    screening->timing.bytes = (double)library.account[ACCOUNT_PEAK];
    if (ran)
        screening->timing.outcome = OUTCOME_TIMED;
    else if (library.account[ACCOUNT_REFUSED] > 0)
        screening->timing.outcome = OUTCOME_TOO_LARGE;
    return ran;
}

static enum outcome outcome_of(const struct child *child, const struct screening_result *timing,
                               bool is_late)
{
    if (child->end == CHILD_TIMED_OUT)
        return is_late ? OUTCOME_UNTRIED : OUTCOME_TOO_SLOW;
    return timing->outcome == OUTCOME_UNTRIED ? OUTCOME_FAILED : timing->outcome;
}

/* Noise only ever adds time, so of two screenings the faster stands. A failure always does. */
static void keep_timing(struct screening_result *kept, struct screening_result fresh)
{
    if (kept->outcome != OUTCOME_TIMED || fresh.outcome == OUTCOME_FAILED ||
        (fresh.outcome == OUTCOME_TIMED && fresh.ns < kept->ns))
        *kept = fresh;
}

bool screen_run(struct pick *pick, struct candidate *candidate, enum scale scale, double seconds,
                GError **error)
{
    struct track *track = &pick->tracks[scale];
    g_clear_pointer(&candidate->problem, g_free);
    if (candidate->build.problem) {
        candidate->timings[scale].outcome = OUTCOME_FAILED;
        candidate->problem = g_strconcat("did not compile: ", candidate->build.problem, NULL);
        return true;
    }
    uint64_t digest;
    if (!track->job->workload->expect(track->job, &candidate->variant, &digest, error))
        return false;
    struct screening *screening = child_shared_new(sizeof *screening);
    *screening = (struct screening){.track = track,
                                    .library = candidate->build.path,
                                    .max_memory = pick->method.max_memory,
                                    .digest = digest};
    struct child child = {.work = run_in_child, .context = screening, .time_limit = seconds};
    const double started = pick_clock();
    children_run(&child, 1, 1, NULL, NULL);
    struct screening_result timing = screening->timing;
    child_shared_free(screening, sizeof *screening);

    timing.outcome = outcome_of(&child, &timing, pick_clock() - started >= seconds);
    timing.cpu_seconds = child.cpu_ns / 1e9;
    if (candidate->hides_memory)
        timing.bytes = INFINITY;
    candidate->problem = child.message;
    if (timing.outcome == OUTCOME_FAILED && !child.message)
        candidate->problem = g_strdup("it called exit");
    keep_timing(&candidate->timings[scale], timing);
    if (timing.outcome == OUTCOME_TIMED)
        keep_timing(&track->best, timing);
    return true;
}
