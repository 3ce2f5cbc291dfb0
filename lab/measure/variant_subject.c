/* Generated code as a subject of the timer. */
#include <math.h>
#include <signal.h>
#include <unistd.h>

#include "jit/hashes/hash.h"
#include "jit/memory_account.h"
#include "lab/measure/comparison.h"

/* No probe budget can stop a user's code, so time does: in seconds, and in first runs. */
enum { LEAST_WATCH = 10, WATCHED_RUNS = 50 };

/*
 * A slice must be long against what a change costs it, or it would pull the ratio towards 1.
 * Another copy has to train the branch predictor, which a kernel without a table hardly needs;
 * after another subject, the tables have to come back into the cache.
 */
static const double SLICE_NS = 2e6, SLICE_WITHOUT_TABLE_NS = 0.25e6, TURN_NS_PER_BYTE = 40;

static void report_hang(int signal_number G_GNUC_UNUSED)
{
    static const char message[] = "it hangs, in a run that it finished before";
    G_GNUC_UNUSED const ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    _exit(EXIT_FAILURE);
}

void variant_subject_watch(const struct variant_subject *subject)
{
    if (subject->subject.attempt_ns == 0) /* it has had no first run */
        return;
    const double seconds = LEAST_WATCH + WATCHED_RUNS * subject->subject.attempt_ns / 1e9;
    signal(SIGALRM, report_hang);
    alarm(variant_has_user_code(&subject->variant) ? (unsigned)seconds : 0);
}

bool attempt_time(struct attempt *attempt, struct timing *timing, GError **error)
{
    const struct stopwatch started = stopwatch_start();
    const bool ran = attempt->job->workload->run(attempt, error);
    *timing = stopwatch_stop(started);
    if (ran && attempt->until == attempt->job->work)
        attempt_conclude(attempt);
    return ran;
}

static bool load(struct subject *base, uint32_t copy, GError **error)
{
    struct variant_subject *subject = (struct variant_subject *)base;
    return library_open(&subject->libraries[copy], subject->timed[copy].path, subject->max_memory,
                        error);
}

static uint64_t work_before(const struct job *job, uint32_t slice, uint32_t slices)
{
    if (slice == 0 || slice == slices)
        return slice ? job->work : 0;
    return job->work / job->grain * slice / slices * job->grain;
}

/* A table that lives on takes its place in the memory account with it. */
static void change_copy(struct variant_subject *subject, uint32_t copy)
{
    const struct library *next = &subject->libraries[copy];
    if (next->account)
        next->account[ACCOUNT_HELD] =
            subject->attempt.state ? subject->current.account[ACCOUNT_HELD] : 0;
    subject->current = *next;
}

static bool run_slice(struct subject *base, uint32_t copy, struct slice slice,
                      struct timing *timing, uint64_t *digest, GError **error)
{
    struct variant_subject *subject = (struct variant_subject *)base;
    struct attempt *attempt = &subject->attempt;
    variant_subject_watch(subject);
    change_copy(subject, copy);
    if (slice.index == 0 && !attempt_start_or_rewind(attempt, error))
        return false;
    attempt->from = work_before(subject->job, slice.index, slice.count);
    attempt->until = work_before(subject->job, slice.index + 1, slice.count);
    attempt->digest = 0;
    if (!attempt_time(attempt, timing, error))
        return false;
    *digest = subject->digest_so_far = attempt->digest + (slice.index ? subject->digest_so_far : 0);
    if (slice.index + 1 == slice.count && !base->keeps_state)
        attempt_stop(attempt);
    if (base->attempt_ns > 0) /* the watch is not for the wait until its next turn */
        alarm(0);
    return true;
}

static bool run(struct subject *base, uint32_t copy, struct timing *timing, uint64_t *digest,
                GError **error)
{
    return run_slice(base, copy, (struct slice){0, 1}, timing, digest, error);
}

void variant_subject_allow_slices(struct variant_subject *subject)
{
    struct subject *base = &subject->subject;
    const struct job *job = subject->job;
    const bool has_table = !job->workload->only_hashes;
    const uint64_t grains = job->grain ? MIN(job->work / job->grain, UINT32_MAX) : 0;
    const double slices =
        fmin((double)grains, base->run_ns / (has_table ? SLICE_NS : SLICE_WITHOUT_TABLE_NS));
    const double bytes = has_table ? base->result->figures[FIGURE_TABLE_BYTES] : 1;
    /* Each copy of a user's code has its own statics, on which its table may depend. */
    base->most_slices = variant_has_user_code(&subject->variant) ? 0 : (uint32_t)slices;
    base->most_turns =
        bytes > 0 ? (uint32_t)fmin(slices, base->run_ns / (TURN_NS_PER_BYTE * bytes)) : 0;
}

struct variant_subject *variant_subject_new(const struct variant *variant, struct job *job,
                                            uint64_t max_memory)
{
    struct variant_subject *subject = g_new(struct variant_subject, 1);
    *subject = (struct variant_subject){
        .subject = {.copies = ALIGNMENTS,
                    .work = job->work,
                    .load = load,
                    .run = run,
                    .run_slice = run_slice},
        .variant = *variant,
        .job = job_ref(job),
        .max_memory = max_memory,
        .counting = {&subject->variant, job_program(job), BUILD_COUNTING},
        .attempt = {.job = job, .library = &subject->current},
    };
    for (uint32_t alignment = 0; alignment < ALIGNMENTS; alignment++)
        subject->timed[alignment] =
            (struct build){&subject->variant, job_program(job), BUILD_TIMED, alignment};
    if (variant->hash->file)
        subject->subject.digest_advice =
            "; check that the hash never gives different hashes for one key";
    return subject;
}

void variant_subject_free(struct variant_subject *subject)
{
    build_clear(&subject->counting);
    for (uint32_t alignment = 0; alignment < ALIGNMENTS; alignment++)
        build_clear(&subject->timed[alignment]);
    job_unref(subject->job);
    g_free(subject);
}
