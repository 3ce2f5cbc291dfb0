/* Generated code as a subject of the timer. */
#include <signal.h>
#include <unistd.h>

#include "jit/hashes/hash.h"
#include "jit/memory_account.h"
#include "lab/measure/comparison.h"

/* No probe budget can stop a user's code, so time does: in seconds, and in first runs. */
enum { LEAST_WATCH = 10, WATCHED_RUNS = 50 };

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
    if (ran)
        attempt_conclude(attempt);
    return ran;
}

static bool load(struct subject *base, uint32_t copy, GError **error)
{
    struct variant_subject *subject = (struct variant_subject *)base;
    return library_open(&subject->libraries[copy], subject->timed[copy].path, subject->max_memory,
                        error);
}

static bool run(struct subject *base, uint32_t copy, struct timing *timing, uint64_t *digest,
                GError **error)
{
    struct variant_subject *subject = (struct variant_subject *)base;
    struct attempt *attempt = &subject->attempt;
    const struct library *library = &subject->libraries[copy];
    variant_subject_watch(subject);
    if (attempt->state) /* the kept table's memory is now this copy's to free */
        library->account[ACCOUNT_HELD] = attempt->library->account[ACCOUNT_HELD];
    attempt->library = library;
    if (!attempt_start_or_rewind(attempt, error) || !attempt_time(attempt, timing, error))
        return false;
    *digest = attempt->digest;
    if (!base->keeps_state)
        attempt_stop(attempt);
    return true;
}

struct variant_subject *variant_subject_new(const struct variant *variant, struct job *job,
                                            uint64_t max_memory)
{
    struct variant_subject *subject = g_new(struct variant_subject, 1);
    *subject = (struct variant_subject){
        .subject = {.copies = ALIGNMENTS, .work = job->work, .load = load, .run = run},
        .variant = *variant,
        .job = job_share(job),
        .max_memory = max_memory,
        .counting = {&subject->variant, job_program(job), BUILD_COUNTING},
        .attempt.job = job,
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
    job_free(subject->job);
    g_free(subject);
}
