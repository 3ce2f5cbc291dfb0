#include "lab/measure/rounds.h"

#include <math.h>

#include "lab/measure/batch.h"
#include "reports/statistics.h"

static const uint64_t LOOKS[] = {10, 30, 60, 120};
static const double SAMPLE_NS = 1e6, LONGEST_REPEATED_SAMPLE_NS = 20e6;
static const double SHORTEST_SOUND_RUN_NS = 2e3;
/* Without --max-time, a trial that has had one real look takes no more than this many seconds. */
static const double PATIENCE = 60;

struct schedule {
    struct contest *contest;
    double alpha;
    int64_t started;
    uint64_t repeats;
    uint64_t rounds; /* done so far */
};

static struct result *baseline_of(const struct contest *contest)
{
    return contest->contenders[0].result;
}

/* The same for all, because repeating a short run trains the branch predictor. */
static uint64_t repeats_for(const struct contest *contest)
{
    double fastest = INFINITY, slowest = 1;
    for (size_t i = 0; i < contest->count; i++) {
        if (contest->contenders[i].result->status == STATUS_OK) {
            fastest = MIN(fastest, contest->contenders[i].run_ns);
            slowest = MAX(slowest, contest->contenders[i].verified_ns);
        }
    }
    const double repeats =
        MIN(ceil(SAMPLE_NS / fastest), floor(LONGEST_REPEATED_SAMPLE_NS / slowest));
    return (uint64_t)MAX(repeats, 1);
}

/* Candidates leave at their first verdict, and the baseline stays while any is left. */
static GPtrArray *undecided(const struct schedule *schedule)
{
    const struct contest *contest = schedule->contest;
    const uint64_t least_rounds = contest->method.rounds ? contest->method.rounds : LOOKS[0];
    const bool comparable = baseline_of(contest)->status == STATUS_OK;
    GPtrArray *runners = g_ptr_array_new();
    for (size_t i = contest->count; i-- > 0;) {
        const struct result *result = contest->contenders[i].result;
        const bool open =
            i > 0 ? comparable && result->verdict == VERDICT_INCONCLUSIVE : runners->len > 0;
        if (result->status == STATUS_OK && (open || schedule->rounds < least_rounds))
            g_ptr_array_insert(runners, 0, &contest->contenders[i]);
    }
    return runners;
}

static int64_t deadline_of(const struct schedule *schedule)
{
    const struct method *method = &schedule->contest->method;
    const bool may_give_up = !method->rounds && interval_exists(schedule->rounds, schedule->alpha);
    double seconds = method->max_time;
    if (may_give_up && method->patience > 0)
        seconds = method->patience;
    else if (may_give_up && seconds == 0)
        seconds = PATIENCE;
    return seconds == 0 ? INT64_MAX : schedule->started + (int64_t)(seconds * G_USEC_PER_SEC);
}

/* Whether a warm-up and one round would end in time. */
static bool has_time_for(const struct schedule *schedule, const GPtrArray *runners)
{
    double round_ns = 0;
    for (guint i = 0; i < runners->len; i++)
        round_ns += ((const struct contender *)runners->pdata[i])->run_ns;
    round_ns *= (double)(ALIGNMENTS * schedule->repeats);
    return g_get_monotonic_time() + (int64_t)(2 * round_ns / 1e3) < deadline_of(schedule);
}

/* Runs up to `rounds` in all, or fewer if time runs out. */
static bool run_until(struct schedule *schedule, uint64_t rounds, GError **error)
{
    for (;;) {
        g_autoptr(GPtrArray) runners = undecided(schedule);
        if (runners->len == 0 || !has_time_for(schedule, runners))
            return true;
        const struct batch batch = {schedule->contest, runners,
                                    schedule->rounds,  rounds - schedule->rounds,
                                    schedule->repeats, deadline_of(schedule)};
        if (!batch_run(&batch, error))
            return false;
        bool lost_one = false;
        for (guint i = 0; i < runners->len; i++)
            lost_one |= ((const struct contender *)runners->pdata[i])->result->status != STATUS_OK;
        if (!lost_one) {
            schedule->rounds =
                ((const struct contender *)runners->pdata[0])->result->series[SERIES_CPU_NS]->len;
            return true;
        }
    }
}

static void look(const struct schedule *schedule)
{
    const struct contest *contest = schedule->contest;
    for (size_t i = 1; i < contest->count; i++) {
        struct result *result = contest->contenders[i].result;
        if (result->verdict == VERDICT_INCONCLUSIVE)
            result_judge(result, baseline_of(contest), schedule->alpha);
    }
}

/* Times from different rounds would differ by the machine's drift, and contradict the ratios. */
static size_t rounds_that_all_ran(const struct contest *contest)
{
    size_t rounds = SIZE_MAX;
    for (size_t i = 0; i < contest->count; i++) {
        const struct result *result = contest->contenders[i].result;
        if (result->status == STATUS_OK)
            rounds = MIN(rounds, result->series[SERIES_CPU_NS]->len);
    }
    return rounds;
}

static void summarise(const struct contest *contest, const struct contender *contender)
{
    const struct result *baseline = baseline_of(contest);
    struct result *result = contender->result;
    result_summarise_first(result, contender->job->work, rounds_that_all_ran(contest));
    if (result->series[SERIES_CPU_NS]->len == 0)
        sentences_add(result->notes,
                      "--max-time left no time for a round; raise it, or use --once.");
    if (result->figures[FIGURE_CPU_MEDIAN] < SHORTEST_SOUND_RUN_NS)
        sentences_add(result->notes, "One run is so short that the clock's own jitter blurs it; "
                                     "raise --gens, --ops or --size.");
    if (result == baseline)
        result_make_baseline(result);
    else if (baseline->status != STATUS_OK && !result_has(result, FIGURE_RATIO))
        sentences_add(result->notes, "There is no ratio, because the baseline has no time; put "
                                     "another variant first.");
}

bool rounds_run(struct contest *contest, GError **error)
{
    const uint64_t fixed = contest->method.rounds;
    const size_t looks = G_N_ELEMENTS(LOOKS);
    struct schedule schedule = {
        .contest = contest,
        .alpha = FALSE_CALL_RATE / (double)((fixed ? 1 : looks) * contest->method.comparisons),
        .started = g_get_monotonic_time(),
        .repeats = repeats_for(contest),
    };
    for (size_t i = 0; i < contest->count; i++)
        if (contest->contenders[i].result->status == STATUS_OK)
            contest->contenders[i].result->verdict =
                i == 0 ? VERDICT_BASELINE : VERDICT_INCONCLUSIVE;

    /* A fixed number of rounds runs in the same batches, but is looked at only once. */
    for (size_t i = 0; i < looks; i++) {
        const bool last = i + 1 == looks || (fixed && fixed <= LOOKS[i]);
        const uint64_t target = fixed && last ? fixed : LOOKS[i];
        if (!run_until(&schedule, target, error))
            return false;
        const bool done = last || schedule.rounds < target;
        if (done || !fixed)
            look(&schedule);
        if (done)
            break;
    }
    for (size_t i = 0; i < contest->count; i++)
        if (contest->contenders[i].result->status == STATUS_OK)
            summarise(contest, &contest->contenders[i]);
    return true;
}
