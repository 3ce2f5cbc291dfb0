/* Ways of timing that the paired rounds rule out. */
#include "lab/studies/pitfalls/careless.h"

#include <errno.h>
#include <sched.h>

#include "jit/support/random.h"
#include "lab/error.h"
#include "reports/statistics.h"

enum { DEFAULT_ROUNDS = 40, WARM_UP_RUNS = 10 };

/* Shared with the children. */
struct careless_run {
    const struct comparison *comparison;
    struct subject *subject; /* that every series times */
    bool has_neighbour;
    int64_t deadline;
    uint64_t rounds;
    uint64_t step; /* which of the routine's processes this is */

    gint spinning;
    struct timing timings[][ALIGNMENTS]; /* by round, then by series; zero where time ran out */
};

static bool has_round(const struct careless_run *run, uint64_t round)
{
    return round < run->rounds && g_get_monotonic_time() < run->deadline;
}

static bool run_once(struct careless_run *run, guint series, struct timing *timing, GError **error)
{
    return subject_run(run->subject, series % run->subject->copies, timing, error);
}

static bool load(struct careless_run *run, GError **error)
{
    heap_prepare(HEAP_WARM);
    for (uint32_t i = 0; i < run->subject->copies; i++)
        if (!run->subject->load(run->subject, i, error))
            return false;
    return true;
}

static bool warm_up(struct careless_run *run, GError **error)
{
    struct timing unused;
    for (guint i = 0; i < WARM_UP_RUNS; i++)
        if (!run_once(run, i, &unused, error))
            return false;
    return true;
}

static bool time_first_run(void *context, GError **error)
{
    struct careless_run *run = context;
    struct timing *timings = run->timings[run->step];
    return load(run, error) && run_once(run, 1, &timings[1], error) && warm_up(run, error) &&
           run_once(run, 0, &timings[0], error);
}

static bool time_one_series(void *context, GError **error)
{
    struct careless_run *run = context;
    bool ran = load(run, error) && warm_up(run, error);
    for (uint64_t round = 0; ran && has_round(run, round); round++)
        ran = run_once(run, 0, &run->timings[round][run->step], error);
    return ran;
}

static void *spin(void *spinning)
{
    while (g_atomic_int_get((gint *)spinning))
        continue;
    return NULL;
}

static bool run_beside_neighbour(struct careless_run *run, struct timing *timing, GError **error)
{
    g_atomic_int_set(&run->spinning, true);
    GThread *neighbour = g_thread_try_new("neighbour", spin, &run->spinning, error);
    if (!neighbour)
        return false;
    const bool ran = run_once(run, 0, timing, error);
    g_atomic_int_set(&run->spinning, false);
    g_thread_join(neighbour);
    return ran;
}

/* Threads that start later inherit the core. */
static bool keep_to_one_core(GError **error)
{
    cpu_set_t cores;
    CPU_ZERO(&cores);
    CPU_SET((size_t)sched_getcpu(), &cores);
    return sched_setaffinity(0, sizeof cores, &cores) == 0 ||
           lab_fail(error, "cannot keep to one core: %s", g_strerror(errno));
}

static bool time_in_turns(void *context, GError **error)
{
    struct careless_run *run = context;
    const guint count = run->comparison->trial->results->len;
    g_autoptr(GRand) random = seeded_random(run->comparison->workspace->seed, "careless");
    bool ran =
        (!run->has_neighbour || keep_to_one_core(error)) && load(run, error) && warm_up(run, error);
    for (uint64_t round = 0; ran && has_round(run, round); round++) {
        const guint first = random_below(random, count);
        for (guint i = 0; ran && i < count; i++) {
            const guint series = (first + i) % count;
            struct timing *timing = &run->timings[round][series];
            ran = run->has_neighbour && series == 1 ? run_beside_neighbour(run, timing, error)
                                                    : run_once(run, series, timing, error);
        }
    }
    return ran;
}

static void record(const struct careless_run *run)
{
    const struct trial *trial = run->comparison->trial;
    for (guint series = 0; series < trial->results->len; series++) {
        struct result *result = trial->results->pdata[series];
        for (uint64_t i = 0; i < run->rounds && run->timings[i][series].cpu_ns > 0; i++)
            timing_record(run->timings[i][series], result);
        result_summarise(result, trial->work, SIZE_MAX);
        result_set_threshold(result, run->comparison->method.threshold);
        if (series > 0)
            result_judge(result, trial_baseline(trial),
                         FALSE_CALL_RATE / run->comparison->method.comparisons);
        else
            result_make_baseline(result);
    }
}

struct routine {
    bool (*work)(void *run, GError **error);
    uint64_t processes;
    bool varies_offset, has_neighbour;
};

static uint64_t rounds_of(const struct method *method)
{
    return method->once ? 1 : (method->rounds ? method->rounds : DEFAULT_ROUNDS);
}

/* The first subject's code stands for all. */
static bool compile(struct comparison *comparison, uint32_t copies, GError **error)
{
    g_ptr_array_set_size(comparison->subjects, 1);
    struct variant_subject *subject = subject_at(comparison, 0);
    if (!comparison_compile(comparison, copies, error) ||
        (!comparison->reference && !reference_start(comparison, error)))
        return false;
    const char *problem = subject->subject.result->texts[TEXT_PROBLEM];
    return problem ? lab_fail(error, "%s", problem) : reference_digest(comparison, subject, error);
}

static bool measure(struct comparison *comparison, struct routine routine,
                    struct experiment *experiment, GError **error)
{
    const uint64_t rounds = rounds_of(&comparison->method);
    const size_t bytes = sizeof(struct careless_run) + rounds * sizeof(struct timing[ALIGNMENTS]);
    struct careless_run *run = child_shared_new(bytes);
    *run = (struct careless_run){comparison, comparison->subjects->pdata[0], routine.has_neighbour,
                                 .rounds = rounds};
    comparison_open(comparison, experiment);
    progress_show(&comparison->workspace->progress, "%s: timing", comparison->name);
    bool ran = compile(comparison, routine.varies_offset ? ALIGNMENTS : 1, error);
    const int64_t allowed = (int64_t)(comparison->method.max_time * G_USEC_PER_SEC);
    run->deadline = allowed > 0 ? g_get_monotonic_time() + allowed : INT64_MAX;
    for (; ran && run->step < routine.processes && has_round(run, 0); run->step++)
        ran = child_run(&(struct child){.work = routine.work, .context = run}, error);
    if (ran)
        record(run);
    child_shared_free(run, bytes);
    return ran;
}

bool careless_first_run(struct comparison *comparison, struct experiment *experiment,
                        GError **error)
{
    const struct routine routine = {time_first_run, .processes = rounds_of(&comparison->method)};
    return measure(comparison, routine, experiment, error);
}

bool careless_interleaved(struct comparison *comparison, struct experiment *experiment,
                          GError **error)
{
    return measure(comparison, (struct routine){time_in_turns, .processes = 1}, experiment, error);
}

bool careless_sequential(struct comparison *comparison, struct experiment *experiment,
                         GError **error)
{
    return measure(comparison, (struct routine){time_one_series, .processes = 2}, experiment,
                   error);
}

bool careless_offsets(struct comparison *comparison, struct experiment *experiment, GError **error)
{
    const struct routine routine = {time_in_turns, .processes = 1, .varies_offset = true};
    return measure(comparison, routine, experiment, error);
}

bool careless_neighbour(struct comparison *comparison, struct experiment *experiment,
                        GError **error)
{
    const struct routine routine = {time_in_turns, .processes = 1, .has_neighbour = true};
    return measure(comparison, routine, experiment, error);
}
