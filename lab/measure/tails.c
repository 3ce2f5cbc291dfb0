#include "lab/measure/tails.h"

#include "jit/counters.h"
#include "jit/memory_account.h"
#include "lab/measure/stopwatch.h"
#include "lab/measure/verify.h"
#include "life/world.h"
#include "reports/generations.h"
#include "reports/words.h"

/* A slow generation is slow in every pass and an interruption is not, so the least time counts. */
enum { PASSES = 3, MAX_GENERATIONS = 1000 * 1000 };
static const double SHARE_OF_MAX_TIME = 0.25;

struct tail {
    const struct contender *contender;
    uint64_t max_memory;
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
    verify_watch(tail->contender);
    struct library library;
    struct attempt attempt = {.job = tail->contender->job, .library = &library};
    if (!library_open(&library, tail->contender->counting.path, tail->max_memory, error) ||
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
    const struct contender *contender = tail->contender;
    stopwatch_prepare();
    for (size_t pass = 0; pass < PASSES; pass++) {
        verify_watch(contender);
        const struct build *build = &contender->timed[contender->timed[pass].path ? pass : 0];
        struct library library;
        struct attempt attempt = {.job = contender->job, .library = &library};
        if (!library_open(&library, build->path, tail->max_memory, error) ||
            !attempt_start(&attempt, error) || !time_generations(tail, &attempt, error))
            return false;
        attempt_conclude(&attempt);
        attempt_stop(&attempt);
        if (tail->count == contender->job->work && !verify_digest(contender, attempt.digest, error))
            return false;
    }
    const bool table_is_counted = contender->result->figures[FIGURE_PROBES] > 0;
    return !table_is_counted || confirm_growth(tail, error);
}

static void measure(const struct contest *contest, struct contender *contender)
{
    progress_show(&contest->session->progress, "%s: timing each generation of %s",
                  contest->trial->name, contender->name);
    const size_t count = MIN(contender->job->work, MAX_GENERATIONS);
    const size_t bytes = count * sizeof(struct generation);
    struct tail tail = {contender, contest->method.max_memory, child_shared_new(bytes), count};
    g_autoptr(GError) problem = NULL;
    if (child_run(&(struct child){.work = run_passes, .context = &tail}, &problem))
        generations_record(contender->result, tail.generations, count);
    else
        contender_stop(contender, STATUS_FAILED, "while each generation was timed: %s",
                       problem->message);
    if (!problem && count < contender->job->work)
        sentences_add(contender->result->notes, "The times of generations cover the first %s.",
                      words_about(MAX_GENERATIONS).text);
    child_shared_free(tail.generations, bytes);
}

static bool has_tail(const struct contender *contender)
{
    return contender->result->status == STATUS_OK && contender->job->workload == &life_workload &&
           contender->job->work > 0;
}

void tails_measure(struct contest *contest)
{
    double seconds = 0;
    for (size_t i = 0; i < contest->count; i++)
        if (has_tail(&contest->contenders[i]))
            seconds += PASSES * contest->contenders[i].verified_ns / 1e9;
    if (contest->method.max_time > 0) {
        if (seconds > SHARE_OF_MAX_TIME * contest->method.max_time)
            return;
        contest->method.max_time -= seconds;
    }
    for (size_t i = 0; i < contest->count; i++)
        if (has_tail(&contest->contenders[i]))
            measure(contest, &contest->contenders[i]);
}
