/* How many rounds to run, and when to look at them. */

#include "lab/measure/timer/batch.h"
#include "reports/findings/measuring.h"
#include "reports/statistics.h"

static const uint64_t LOOKS[] = {10, 30, 60, 120};

static const double SHORTEST_SOUND_RUN_NS = 2e3;
/* Without --max-time, a trial that has had one real look takes no more than this many seconds. */
static const double PATIENCE = 60;

struct schedule {
    const GPtrArray *subjects;
    const struct method *method;
    struct batch batch; /* the next one; its first round is the number done so far */
    double alpha;
    int64_t started;
};

static struct result *result_at(const GPtrArray *subjects, guint index)
{
    return ((const struct subject *)subjects->pdata[index])->result;
}

/* Candidates leave at their first verdict, and the baseline stays while any is left. */
static GPtrArray *undecided(const struct schedule *schedule)
{
    const GPtrArray *subjects = schedule->subjects;
    const uint64_t least_rounds = schedule->method->rounds ? schedule->method->rounds : LOOKS[0];
    const bool comparable = result_at(subjects, 0)->status == STATUS_OK;
    GPtrArray *left = g_ptr_array_new();
    for (guint i = subjects->len; i-- > 0;) {
        const struct result *result = result_at(subjects, i);
        const bool open =
            i > 0 ? comparable && result->verdict == VERDICT_INCONCLUSIVE : left->len > 0;
        if (result->status == STATUS_OK && (open || schedule->batch.first_round < least_rounds))
            g_ptr_array_insert(left, 0, subjects->pdata[i]);
    }
    return left;
}

static int64_t deadline_of(const struct schedule *schedule)
{
    const struct method *method = schedule->method;
    const bool may_give_up =
        !method->rounds && interval_exists(schedule->batch.first_round, schedule->alpha);
    double seconds = method->max_time;
    if (may_give_up && method->patience > 0)
        seconds = method->patience;
    else if (may_give_up && seconds == 0)
        seconds = PATIENCE;
    return seconds == 0 ? INT64_MAX : schedule->started + (int64_t)(seconds * G_USEC_PER_SEC);
}

/* Whether a warm-up and one round would end in time. */
static bool has_time_for(const struct batch *batch)
{
    double round_ns = 0;
    EACH (const struct subject, subject, batch->subjects)
        round_ns += subject->run_ns * (double)(batch->round.passes * batch->round.repeats);
    return g_get_monotonic_time() + (int64_t)(2 * round_ns / 1e3) < batch->deadline;
}

/* Runs up to `rounds` in all, or fewer if time runs out. */
static bool run_until(struct schedule *schedule, uint64_t rounds, GError **error)
{
    struct batch *batch = &schedule->batch;
    for (;;) {
        g_autoptr(GPtrArray) subjects = undecided(schedule);
        batch->subjects = subjects;
        batch->rounds = rounds - batch->first_round;
        batch->deadline = deadline_of(schedule);
        if (subjects->len == 0 || !has_time_for(batch))
            return true;
        if (!batch_run(batch, error))
            return false;
        bool lost_one = false;
        for (guint i = 0; i < subjects->len; i++)
            lost_one |= result_at(subjects, i)->status != STATUS_OK;
        if (!lost_one) {
            batch->first_round = result_at(subjects, 0)->series[SERIES_CPU_NS]->len;
            return true;
        }
    }
}

static void look(const struct schedule *schedule)
{
    const GPtrArray *subjects = schedule->subjects;
    for (guint i = 1; i < subjects->len; i++)
        if (result_at(subjects, i)->verdict == VERDICT_INCONCLUSIVE)
            result_judge(result_at(subjects, i), result_at(subjects, 0), schedule->alpha);
}

/* Times from different rounds would differ by the machine's drift, and contradict the ratios. */
static size_t rounds_that_all_ran(const GPtrArray *subjects)
{
    size_t rounds = SIZE_MAX;
    for (guint i = 0; i < subjects->len; i++)
        if (result_at(subjects, i)->status == STATUS_OK)
            rounds = MIN(rounds, result_at(subjects, i)->series[SERIES_CPU_NS]->len);
    return rounds;
}

static void summarise(const GPtrArray *subjects, const struct subject *subject)
{
    const struct result *baseline = result_at(subjects, 0);
    struct result *result = subject->result;
    result_summarise(result, subject->work, rounds_that_all_ran(subjects));
    if (result->series[SERIES_CPU_NS]->len == 0)
        finding_add(result->notes, &no_time_for_a_round, NULL);
    if (result->figures[FIGURE_CPU_MEDIAN] < SHORTEST_SOUND_RUN_NS)
        finding_add(result->notes, &run_too_short, NULL);
    if (result == baseline)
        result_make_baseline(result);
    else if (baseline->status != STATUS_OK && !result_has(result, FIGURE_RATIO))
        finding_add(result->notes, &baseline_untimed, NULL);
}

/* The chance of a false call that one look at one candidate may take. */
static double alpha_of(const struct method *method)
{
    const size_t looks = method->rounds ? 1 : G_N_ELEMENTS(LOOKS);
    return FALSE_CALL_RATE / (double)(looks * method->comparisons);
}

uint64_t timer_least_rounds(const struct method *method)
{
    uint64_t rounds = 1;
    while (!interval_exists(rounds, alpha_of(method)))
        rounds++;
    return rounds;
}

bool timer_run(const GPtrArray *subjects, const struct method *method, struct workspace *workspace,
               const char *label, GError **error)
{
    const uint64_t fixed = method->rounds;
    const size_t looks = G_N_ELEMENTS(LOOKS);
    struct schedule schedule = {
        .subjects = subjects,
        .method = method,
        .batch = {.workspace = workspace,
                  .label = label,
                  .heap = method->heap,
                  .round = round_for(subjects)},
        .alpha = alpha_of(method),
        .started = g_get_monotonic_time(),
    };
    for (guint i = 0; i < subjects->len; i++) {
        struct result *result = result_at(subjects, i);
        result_set_threshold(result, method->threshold);
        if (result->status == STATUS_OK)
            result->verdict = i == 0 ? VERDICT_BASELINE : VERDICT_INCONCLUSIVE;
    }

    /* A fixed number of rounds runs in the same batches, but is looked at only once. */
    for (size_t i = 0; i < looks; i++) {
        const bool last = i + 1 == looks || (fixed && fixed <= LOOKS[i]);
        const uint64_t target = fixed && last ? fixed : LOOKS[i];
        if (!run_until(&schedule, target, error))
            return false;
        const bool done = last || schedule.batch.first_round < target;
        if (done || !fixed)
            look(&schedule);
        if (done)
            break;
    }
    for (guint i = 0; i < subjects->len; i++)
        if (result_at(subjects, i)->status == STATUS_OK)
            summarise(subjects, subjects->pdata[i]);
    return true;
}
