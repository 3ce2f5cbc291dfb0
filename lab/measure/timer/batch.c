#include "lab/measure/timer/batch.h"

#include <inttypes.h>

#include "jit/support/child.h"
#include "jit/support/random.h"
#include "lab/error.h"

/* Shared with the child. */
struct samples {
    const struct batch *batch;
    struct subject *running; /* the one to blame if the child dies */
    uint64_t rounds_done;
    struct timing timings[]; /* by round, then by subject; the last round is the warm-up's */
};

struct copy {
    guint subject;
    uint32_t number;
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

static void shuffle(GArray *order, GRand *random)
{
    struct copy *copies = (struct copy *)order->data;
    for (size_t left = order->len; left > 1; left--) {
        const size_t picked = random_below(random, left);
        const struct copy last = copies[left - 1];
        copies[left - 1] = copies[picked];
        copies[picked] = last;
    }
}

static bool run_round(struct samples *samples, const GArray *order, uint64_t round, GError **error)
{
    const struct batch *batch = samples->batch;
    for (guint i = 0; i < order->len; i++) {
        const struct copy copy = g_array_index(order, struct copy, i);
        struct subject *subject = samples->running = batch->subjects->pdata[copy.subject];
        struct timing *mean = &samples->timings[round * batch->subjects->len + copy.subject];
        const double runs = (double)(batch->repeats * subject->copies);
        for (uint64_t repeat = 0; repeat < batch->repeats; repeat++) {
            struct timing timing;
            if (!subject_run(subject, copy.number, &timing, error))
                return false;
            mean->cpu_ns += timing.cpu_ns / runs;
            mean->wall_ns += timing.wall_ns / runs;
        }
    }
    return true;
}

static bool load_copies(struct samples *samples, const GArray *order, GError **error)
{
    for (guint i = 0; i < order->len; i++) {
        const struct copy copy = g_array_index(order, struct copy, i);
        struct subject *subject = samples->running = samples->batch->subjects->pdata[copy.subject];
        if (subject->load && !subject->load(subject, copy.number, error))
            return false;
    }
    return true;
}

static bool run_in_child(void *context, GError **error)
{
    struct samples *samples = context;
    const struct batch *batch = samples->batch;
    g_autoptr(GRand) random = seeded_random(batch->workspace->seed + batch->first_round, "rounds");
    g_autoptr(GArray) order = g_array_new(false, false, sizeof(struct copy));
    bool sets_up_once = false;
    for (guint i = 0; i < batch->subjects->len; i++) {
        const struct subject *subject = batch->subjects->pdata[i];
        sets_up_once |= subject->keeps_state;
        for (uint32_t number = 0; number < subject->copies; number++)
            g_array_append_vals(order, &(struct copy){i, number}, 1);
    }

    stopwatch_prepare();
    shuffle(order, random); /* so that each batch has its code at other addresses */
    int64_t started = g_get_monotonic_time();
    if (!load_copies(samples, order, error) || !run_round(samples, order, batch->rounds, error))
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
        shuffle(order, random);
        if (!run_round(samples, order, samples->rounds_done, error))
            return false;
    }
    return true;
}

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
