/*
 * One child loads the code and deals the turns. Each subject has a runner, a process that plays its
 * turns, so that no subject ever meets memory that another has freed. Only one runs at a time.
 */
#include "lab/measure/timer/batch.h"

#include <inttypes.h>
#include <sched.h>
#include <sys/resource.h>

#include "jit/support/child.h"
#include "jit/support/random.h"
#include "lab/error.h"

struct turn {
    uint32_t first_copy;
    uint32_t first_slice, end_slice;
    struct timing *mean; /* of the round's runs */
};

/* Shared with all the children. */
struct samples {
    const struct batch *batch;
    struct subject *running; /* the one to blame for a failure */
    struct turn turn;
    cpu_set_t cores;
    int core; /* on which the last turn ended */
    uint64_t rounds_done;
    struct timing timings[]; /* by round, then by subject; the last round is the warm-up's */
};

struct runner {
    struct server server;
    struct samples *samples;
    guint subject;
    size_t footprint; /* of its first run, on the heap */
};

bool subject_check_digest(const struct subject *subject, uint64_t digest, GError **error)
{
    return digest == subject->digest ||
           lab_fail(error,
                    "wrong result: the digest is %016" PRIx64 " and should be %016" PRIx64 "%s",
                    digest, subject->digest, subject->digest_advice ? subject->digest_advice : "");
}

bool subject_run(struct subject *subject, uint32_t copy, struct timing *timing, GError **error)
{
    uint64_t digest;
    return subject->run(subject, copy, timing, &digest, error) &&
           subject_check_digest(subject, digest, error);
}

/* ---- In a runner ---- */

static bool run_slice(struct subject *subject, uint32_t copy, struct slice slice,
                      struct timing *timing, GError **error)
{
    if (slice.count == 1)
        return subject_run(subject, copy, timing, error);
    uint64_t digest;
    return subject->run_slice(subject, copy, slice, timing, &digest, error) &&
           (slice.index + 1 < slice.count || subject_check_digest(subject, digest, error));
}

static bool run_slices(struct subject *subject, struct turn turn, struct round round,
                       GError **error)
{
    for (uint32_t i = turn.first_slice; i < turn.end_slice; i++) {
        const uint32_t copy = (turn.first_copy + (round.rotates ? i : 0)) % subject->copies;
        struct timing timing = {0};
        if (!run_slice(subject, copy, (struct slice){i, round.slices}, &timing, error))
            return false;
        timing_add(turn.mean, timing, 1 / (double)(round.passes * round.repeats));
    }
    return true;
}

/* A warm heap gets new pages too: those that it kept would share the cache alike in every round. */
static bool play_turn(void *context, GError **error)
{
    struct runner *runner = context;
    struct samples *samples = runner->samples;
    struct subject *subject = samples->running;
    const struct round round = samples->batch->round;
    const struct turn turn = samples->turn;
    const bool is_cold = samples->batch->heap == HEAP_COLD;
    sched_setaffinity(0, sizeof samples->cores, &samples->cores);
    if (turn.first_slice == 0 && !is_cold)
        heap_warm(runner->footprint);
    for (uint64_t left = round.repeats; left > 0; left--) {
        if (!run_slices(subject, turn, round, error))
            return false;
        if (turn.end_slice == round.slices && (is_cold || (left == 1 && !subject->keeps_state))) {
            const size_t freed = heap_release();
            runner->footprint = runner->footprint ? runner->footprint : freed;
        }
    }
    samples->core = sched_getcpu();
    return true;
}

/* ---- In the child that deals ---- */

/* Cores differ in speed, so a turn begins on the one where the last ended. */
static bool give_turn(struct runner *runner, struct turn turn, GError **error)
{
    struct samples *samples = runner->samples;
    samples->running = samples->batch->subjects->pdata[runner->subject];
    samples->turn = turn;
    cpu_set_t core;
    CPU_ZERO(&core);
    CPU_SET((size_t)samples->core, &core);
    sched_setaffinity(runner->server.pid, sizeof core, &core);
    server_request(&runner->server);
    return server_await(&runner->server, error);
}

static void shuffle(GPtrArray *runners, GRand *random)
{
    for (size_t left = runners->len; left > 1; left--) {
        const size_t picked = random_below(random, left);
        void *last = runners->pdata[left - 1];
        runners->pdata[left - 1] = runners->pdata[picked];
        runners->pdata[picked] = last;
    }
}

/* Every second turn reverses the order of the one before, which cancels a steady drift. */
static bool run_round(struct samples *samples, GPtrArray *runners, uint64_t number, GRand *random,
                      GError **error)
{
    const struct round round = samples->batch->round;
    const uint32_t count = runners->len;
    for (uint32_t step = 0; step < round.passes * round.turns; step++) {
        const uint32_t pass = step / round.turns, part = step % round.turns;
        struct turn turn = {(uint32_t)number + pass, part * round.slices / round.turns,
                            (part + 1) * round.slices / round.turns};
        if (step % 2 == 0)
            shuffle(runners, random);
        for (uint32_t i = 0; i < count; i++) {
            struct runner *runner = runners->pdata[step % 2 ? count - 1 - i : i];
            turn.mean = &samples->timings[number * count + runner->subject];
            if (!give_turn(runner, turn, error))
                return false;
        }
    }
    return true;
}

static void allow_more_files(rlim_t count)
{
    struct rlimit files;
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur += MIN(count, files.rlim_max - files.rlim_cur);
    setrlimit(RLIMIT_NOFILE, &files);
}

/* All code is loaded first, so that no two subjects have theirs at one address. */
static bool start_runners(struct samples *samples, const GPtrArray *runners, GError **error)
{
    EACH (const struct runner, runner, runners) {
        struct subject *subject = samples->running =
            samples->batch->subjects->pdata[runner->subject];
        for (uint32_t copy = 0; subject->load && copy < subject->copies; copy++)
            if (!subject->load(subject, copy, error))
                return false;
    }
    samples->running = NULL;
    sched_getaffinity(0, sizeof samples->cores, &samples->cores);
    samples->core = sched_getcpu();
    allow_more_files(2 * (rlim_t)runners->len);
    heap_prepare(samples->batch->heap);
    EACH (struct runner, runner, runners)
        if (!server_start(&runner->server, error))
            return false;
    return true;
}

static void runner_free(void *runner)
{
    server_stop(&((struct runner *)runner)->server);
    g_free(runner);
}

static bool run_in_child(void *context, GError **error)
{
    struct samples *samples = context;
    const struct batch *batch = samples->batch;
    g_autoptr(GRand) random = seeded_random(batch->workspace->seed + batch->first_round, "rounds");
    g_autoptr(GPtrArray) runners = g_ptr_array_new_with_free_func(runner_free);
    bool sets_up_once = false;
    for (guint i = 0; i < batch->subjects->len; i++) {
        sets_up_once |= ((const struct subject *)batch->subjects->pdata[i])->keeps_state;
        struct runner *runner = g_new(struct runner, 1);
        *runner = (struct runner){{.child = {.work = play_turn, .context = runner}}, samples, i};
        g_ptr_array_add(runners, runner);
    }

    shuffle(runners, random); /* so that each batch has its code at other addresses */
    int64_t started = g_get_monotonic_time();
    if (!start_runners(samples, runners, error) ||
        !run_round(samples, runners, batch->rounds, random, error))
        return false;
    if (sets_up_once) /* the warm-up says nothing of how long a round takes */
        started = g_get_monotonic_time();
    for (; samples->rounds_done < batch->rounds; samples->rounds_done++) {
        const int64_t now = g_get_monotonic_time();
        if (now + (now - started) > batch->deadline)
            break;
        started = now;
        progress_show(&batch->workspace->progress, "%s: timing round %" PRIu64, batch->label,
                      batch->first_round + samples->rounds_done + 1);
        if (!run_round(samples, runners, samples->rounds_done, random, error))
            return false;
    }
    return true;
}

/* ---- In the parent ---- */

static void record_samples(const struct samples *samples)
{
    const GPtrArray *subjects = samples->batch->subjects;
    for (size_t i = 0; i < samples->rounds_done * subjects->len; i++) {
        const struct subject *subject = subjects->pdata[i % subjects->len];
        timing_record(samples->timings[i], subject->result);
    }
}

bool batch_run(const struct batch *batch, GError **error)
{
    const size_t bytes =
        sizeof(struct samples) + (batch->rounds + 1) * batch->subjects->len * sizeof(struct timing);
    struct samples *samples = child_shared_new(bytes);
    samples->batch = batch;
    g_autoptr(GError) problem = NULL;
    if (child_run(&(struct child){.work = run_in_child, .context = samples}, &problem))
        record_samples(samples);
    else if (samples->running)
        result_stop(samples->running->result, STATUS_FAILED, "while it was timed: %s",
                    problem->message);
    const bool ran = !problem || samples->running || lab_fail(error, "%s", problem->message);
    child_shared_free(samples, bytes);
    return ran;
}
