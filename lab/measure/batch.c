#include "lab/measure/batch.h"

#include <inttypes.h>

#include "jit/memory_account.h"
#include "jit/support/random.h"
#include "lab/measure/stopwatch.h"
#include "lab/measure/verify.h"

/* Shared with the child. */
struct scorecard {
    const struct batch *batch;
    struct contender *running; /* the one to blame if the child dies */
    uint64_t rounds_done;
    struct timing timings[]; /* by round, then by runner; the last round is the warm-up's */
};

/* One alignment of one runner. */
struct copy {
    guint runner;
    uint32_t alignment;
    struct library library;
    struct attempt *kept; /* the runner's attempt, if it is rewound instead of started anew */
};

static void shuffle(struct copy **copies, size_t count, GRand *random)
{
    for (size_t left = count; left > 1; left--) {
        const size_t picked = random_below(random, left);
        struct copy *last = copies[left - 1];
        copies[left - 1] = copies[picked];
        copies[picked] = last;
    }
}

static bool run_copy(const struct contender *contender, struct copy *copy, struct timing *timing,
                     GError **error)
{
    verify_watch(contender);
    struct attempt fresh = {0};
    struct attempt *attempt = copy->kept ? copy->kept : &fresh;
    attempt->job = contender->job;
    if (attempt->state) /* the kept table's memory is now this copy's to free */
        copy->library.account[ACCOUNT_HELD] = attempt->library->account[ACCOUNT_HELD];
    attempt->library = &copy->library;
    if (!attempt_start_or_rewind(attempt, error))
        return false;
    const bool right =
        stopwatch_run(attempt, timing, error) && verify_digest(contender, attempt->digest, error);
    attempt_stop(&fresh);
    return right;
}

static bool run_round(struct scorecard *card, struct copy **order, size_t copies, uint64_t round,
                      GError **error)
{
    const struct batch *batch = card->batch;
    const double runs = (double)(batch->repeats * ALIGNMENTS);
    for (size_t i = 0; i < copies; i++) {
        card->running = batch->runners->pdata[order[i]->runner];
        struct timing *mean = &card->timings[round * batch->runners->len + order[i]->runner];
        for (uint64_t repeat = 0; repeat < batch->repeats; repeat++) {
            struct timing timing;
            if (!run_copy(card->running, order[i], &timing, error))
                return false;
            mean->cpu_ns += timing.cpu_ns / runs;
            mean->wall_ns += timing.wall_ns / runs;
        }
    }
    return true;
}

/* All or none, so that no runner meets a colder or a warmer table than another. */
static bool should_keep_attempts(const struct batch *batch)
{
    double bytes = 0;
    for (guint i = 0; i < batch->runners->len; i++) {
        const struct contender *contender = batch->runners->pdata[i];
        if (!contender->job->worth_rewinding)
            return false;
        if (result_has(contender->result, FIGURE_TABLE_BYTES))
            bytes += contender->result->figures[FIGURE_TABLE_BYTES];
    }
    return bytes <= (double)batch->contest->method.max_memory;
}

static bool load_copies(struct scorecard *card, struct copy **order, size_t copies, GError **error)
{
    const struct batch *batch = card->batch;
    for (size_t i = 0; i < copies; i++) {
        card->running = batch->runners->pdata[order[i]->runner];
        if (!library_open(&order[i]->library, card->running->timed[order[i]->alignment].path,
                          batch->contest->method.max_memory, error))
            return false;
    }
    return true;
}

static bool run_in_child(void *context, GError **error)
{
    struct scorecard *card = context;
    const struct batch *batch = card->batch;
    struct session *session = batch->contest->session;
    const size_t count = batch->runners->len * ALIGNMENTS;
    g_autoptr(GRand) random = seeded_random(session->seed + batch->first_round, "rounds");
    g_autofree struct attempt *kept =
        should_keep_attempts(batch) ? g_new0(struct attempt, batch->runners->len) : NULL;
    g_autofree struct copy *copies = g_new(struct copy, count);
    g_autofree struct copy **order = g_new(struct copy *, count);
    for (guint i = 0; i < count; i++) {
        copies[i] = (struct copy){.runner = i / ALIGNMENTS,
                                  .alignment = i % ALIGNMENTS,
                                  .kept = kept ? &kept[i / ALIGNMENTS] : NULL};
        order[i] = &copies[i];
    }

    stopwatch_prepare();
    shuffle(order, count, random); /* so that each batch has its code at other addresses */
    int64_t started = g_get_monotonic_time();
    if (!load_copies(card, order, count, error) ||
        !run_round(card, order, count, batch->rounds, error))
        return false;
    for (; card->rounds_done < batch->rounds; card->rounds_done++) {
        const int64_t now = g_get_monotonic_time();
        if (now + (kept && card->rounds_done == 0 ? 0 : now - started) > batch->deadline)
            break;
        started = now;
        progress_show(&session->progress, "%s: timing round %" PRIu64, batch->contest->trial->name,
                      batch->first_round + card->rounds_done + 1);
        shuffle(order, count, random);
        if (!run_round(card, order, count, card->rounds_done, error))
            return false;
    }
    return true;
}

static void record_samples(const struct scorecard *card)
{
    const GPtrArray *runners = card->batch->runners;
    for (size_t i = 0; i < card->rounds_done * runners->len; i++) {
        const struct contender *contender = runners->pdata[i % runners->len];
        series_add(contender->result, SERIES_CPU_NS, card->timings[i].cpu_ns);
        series_add(contender->result, SERIES_WALL_NS, card->timings[i].wall_ns);
    }
}

bool batch_run(const struct batch *batch, GError **error)
{
    const size_t bytes = sizeof(struct scorecard) +
                         (batch->rounds + 1) * batch->runners->len * sizeof(struct timing);
    struct scorecard *card = child_shared_new(bytes);
    card->batch = batch;
    g_autoptr(GError) problem = NULL;
    if (child_run(&(struct child){.work = run_in_child, .context = card}, &problem))
        record_samples(card);
    else if (card->running)
        contender_stop(card->running, STATUS_FAILED, "while it was timed: %s", problem->message);
    const bool ran = !problem || card->running || lab_fail(error, "%s", problem->message);
    child_shared_free(card, bytes);
    return ran;
}
