/* The time of each Life generation. */
#include "lab/measure/comparison.h"

#include "jit/counters.h"
#include "jit/memory_account.h"
#include "life/world.h"
#include "reports/findings/measuring.h"
#include "reports/generation_times.h"

/* A slow generation is slow in every pass and an interruption is not, so the least time counts. */
enum { PASSES = 3, MAX_GENERATIONS = 1000 * 1000 };
static const double SHARE_OF_MAX_TIME = 0.25;

struct tail {
    const struct variant_subject *subject;
    enum heap heap;

    struct generation *generations; /* shared with the child */
    size_t count;
};

static bool time_generations(const struct tail *tail, const struct attempt *attempt, GError **error)
{
    const uint64_t *held = &attempt->library->account[ACCOUNT_HELD];
    const double reading_ns = stopwatch_reading_ns();
    for (size_t i = 0; i < tail->count; i++) {
        const uint64_t held_before = *held;
        const int64_t start = stopwatch_cpu_ns();
        if (!world_advance(attempt->state, 1, error))
            return false;
        const double elapsed = (double)(stopwatch_cpu_ns() - start);
        const double ns = MAX(elapsed - reading_ns, 1);
        struct generation *generation = &tail->generations[i];
        generation->ns = generation->ns > 0 ? MIN(generation->ns, ns) : ns;
        generation->grew = *held > held_before;
    }
    return true;
}

/* An engine's work lists take memory too. The counting build tells where it was a table. */
static bool confirm_growth(const struct tail *tail, GError **error)
{
    size_t count = tail->count;
    while (count > 0 && !tail->generations[count - 1].grew)
        count--;
    variant_subject_watch(tail->subject);
    struct library library;
    struct attempt attempt = {.job = tail->subject->job, .library = &library};
    if (!library_open(&library, tail->subject->counting.path, tail->subject->max_memory, error) ||
        !attempt_start(&attempt, error))
        return false;
    for (size_t i = 0; i < count; i++) {
        library.counters[COUNTER_REBUILDS] = 0;
        if (!world_advance(attempt.state, 1, error))
            return false;
        tail->generations[i].grew &= library.counters[COUNTER_REBUILDS] > 0;
    }
    return true;
}

static bool run_passes(void *context, GError **error)
{
    const struct tail *tail = context;
    const struct variant_subject *subject = tail->subject;
    heap_prepare(tail->heap);
    for (size_t pass = 0; pass < PASSES; pass++) {
        variant_subject_watch(subject);
        const struct build *build = &subject->timed[subject->timed[pass].path ? pass : 0];
        struct library library;
        struct attempt attempt = {.job = subject->job, .library = &library};
        if (!library_open(&library, build->path, tail->subject->max_memory, error) ||
            !attempt_start(&attempt, error) || !time_generations(tail, &attempt, error))
            return false;
        attempt_conclude(&attempt);
        attempt_stop(&attempt);
        if (tail->heap == HEAP_COLD)
            heap_release();
        if (tail->count == subject->job->work &&
            !subject_check_digest(&subject->subject, attempt.digest, error))
            return false;
    }
    const bool table_is_counted = subject->subject.result->figures[FIGURE_PROBES] > 0;
    return !table_is_counted || confirm_growth(tail, error);
}

static void measure(const struct comparison *comparison, struct variant_subject *subject)
{
    progress_show(&comparison->workspace->progress, "%s: timing each generation of %s",
                  comparison->name, subject->variant.name);
    const size_t count = MIN(subject->job->work, MAX_GENERATIONS);
    const size_t bytes = count * sizeof(struct generation);
    struct tail tail = {subject, comparison->method.heap, child_shared_new(bytes), count};
    g_autoptr(GError) problem = NULL;
    if (child_run(&(struct child){.work = run_passes, .context = &tail}, &problem))
        generations_record(subject->subject.result, tail.generations, count);
    else
        result_stop(subject->subject.result, STATUS_FAILED, "while each generation was timed: %s",
                    problem->message);
    if (!problem && count < subject->job->work)
        FINDING_ADD(subject->subject.result->notes, generations_cut_short, MAX_GENERATIONS);
    child_shared_free(tail.generations, bytes);
}

static bool has_tail(const struct variant_subject *subject)
{
    return subject->subject.result->status == STATUS_OK &&
           subject->job->workload == &life_workload && subject->job->work > 0;
}

void tails_measure(struct comparison *comparison)
{
    double seconds = 0;
    for (guint i = 0; i < comparison->subjects->len; i++)
        if (has_tail(subject_at(comparison, i)))
            seconds += PASSES * subject_at(comparison, i)->subject.attempt_ns / 1e9;
    if (comparison->method.max_time > 0) {
        if (seconds > SHARE_OF_MAX_TIME * comparison->method.max_time)
            return;
        comparison->method.max_time -= seconds;
    }
    for (guint i = 0; i < comparison->subjects->len; i++)
        if (has_tail(subject_at(comparison, i)))
            measure(comparison, subject_at(comparison, i));
}
