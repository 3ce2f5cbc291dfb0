#include "lab/studies/pitfalls/careless_timing.h"

#include <errno.h>
#include <sched.h>

#include "jit/support/random.h"
#include "lab/measure/stopwatch.h"
#include "lab/measure/verify.h"
#include "lab/studies/lineup.h"
#include "reports/statistics.h"

enum { DEFAULT_ROUNDS = 40, WARM_UP_RUNS = 10 };

/* Shared with the children. */
struct drill {
    const struct lineup *lineup;
    struct contender subject;
    bool varies_offset, has_neighbour;
    int64_t deadline;
    uint64_t rounds;
    uint64_t step;                        /* which of the drill's processes this is */
    struct library libraries[ALIGNMENTS]; /* of that process */
    gint spinning;
    struct timing timings[][ALIGNMENTS]; /* by round, then by series; zero where time ran out */
};

static guint builds_of(const struct drill *drill)
{
    return drill->varies_offset ? ALIGNMENTS : 1;
}

static bool has_round(const struct drill *drill, uint64_t round)
{
    return round < drill->rounds && g_get_monotonic_time() < drill->deadline;
}

static bool run_once(struct drill *drill, guint series, struct timing *timing, GError **error)
{
    struct attempt attempt = {.job = drill->subject.job,
                              .library = &drill->libraries[series % builds_of(drill)]};
    const bool right = attempt_start(&attempt, error) && stopwatch_run(&attempt, timing, error) &&
                       verify_digest(&drill->subject, attempt.digest, error);
    attempt_stop(&attempt);
    return right;
}

static bool load(struct drill *drill, GError **error)
{
    stopwatch_prepare();
    for (guint i = 0; i < builds_of(drill); i++)
        if (!library_open(&drill->libraries[i], drill->subject.timed[i].path,
                          drill->lineup->method.max_memory, error))
            return false;
    return true;
}

static bool warm_up(struct drill *drill, GError **error)
{
    struct timing unused;
    for (guint i = 0; i < WARM_UP_RUNS; i++)
        if (!run_once(drill, i, &unused, error))
            return false;
    return true;
}

static bool time_first_run(void *context, GError **error)
{
    struct drill *drill = context;
    struct timing *timings = drill->timings[drill->step];
    return load(drill, error) && run_once(drill, 1, &timings[1], error) && warm_up(drill, error) &&
           run_once(drill, 0, &timings[0], error);
}

static bool time_one_series(void *context, GError **error)
{
    struct drill *drill = context;
    bool ran = load(drill, error) && warm_up(drill, error);
    for (uint64_t round = 0; ran && has_round(drill, round); round++)
        ran = run_once(drill, 0, &drill->timings[round][drill->step], error);
    return ran;
}

static void *spin(void *spinning)
{
    while (g_atomic_int_get((gint *)spinning))
        continue;
    return NULL;
}

static bool run_beside_neighbour(struct drill *drill, struct timing *timing, GError **error)
{
    g_atomic_int_set(&drill->spinning, true);
    GThread *neighbour = g_thread_try_new("neighbour", spin, &drill->spinning, error);
    if (!neighbour)
        return false;
    const bool ran = run_once(drill, 0, timing, error);
    g_atomic_int_set(&drill->spinning, false);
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
    struct drill *drill = context;
    const guint count = drill->lineup->variants->len;
    g_autoptr(GRand) random = seeded_random(drill->lineup->session->seed, "drill");
    bool ran = (!drill->has_neighbour || keep_to_one_core(error)) && load(drill, error) &&
               warm_up(drill, error);
    for (uint64_t round = 0; ran && has_round(drill, round); round++) {
        const guint first = random_below(random, count);
        for (guint i = 0; ran && i < count; i++) {
            const guint series = (first + i) % count;
            struct timing *timing = &drill->timings[round][series];
            ran = drill->has_neighbour && series == 1 ? run_beside_neighbour(drill, timing, error)
                                                      : run_once(drill, series, timing, error);
        }
    }
    return ran;
}

static bool compile(struct drill *drill, GError **error)
{
    struct contender *subject = &drill->subject;
    const char *scratch = drill->lineup->session->scratch;
    struct build *builds[ALIGNMENTS];
    for (guint i = 0; i < builds_of(drill); i++) {
        subject->timed[i] = (struct build){
            .variant = &subject->variant, .program = job_program(subject->job), .alignment = i};
        builds[i] = &subject->timed[i];
    }
    if (!compile_check_tools(scratch, error))
        return false;
    compile_builds(builds, builds_of(drill), scratch, NULL, NULL);
    for (guint i = 0; i < builds_of(drill); i++)
        if (builds[i]->problem)
            return lab_fail(error, "did not compile: %s", builds[i]->problem);
    return subject->job->workload->expect(subject->job, &subject->variant, &subject->digest, error);
}

static void record(const struct drill *drill, struct experiment *experiment)
{
    const struct lineup *lineup = drill->lineup;
    struct trial *trial = trial_of_job(experiment, lineup->part->name, lineup->job);
    for (guint series = 0; series < lineup->variants->len; series++) {
        struct result *result = trial_add_result(trial, lineup_contender(lineup, series).name);
        axes_describe(&drill->subject.variant, trial->workload, result->axes);
        for (uint64_t i = 0; i < drill->rounds && drill->timings[i][series].cpu_ns > 0; i++) {
            series_add(result, SERIES_CPU_NS, drill->timings[i][series].cpu_ns);
            series_add(result, SERIES_WALL_NS, drill->timings[i][series].wall_ns);
        }
        result_summarise(result, trial->work);
        if (series > 0)
            result_judge(result, trial_baseline(trial),
                         FALSE_CALL_RATE / lineup->method.comparisons);
        else
            result_make_baseline(result);
    }
}

struct routine {
    bool (*work)(void *drill, GError **error);
    uint64_t processes;
    bool varies_offset, has_neighbour;
};

static uint64_t rounds_of(const struct lineup *lineup)
{
    const struct method *method = &lineup->method;
    return method->once ? 1 : (method->rounds ? method->rounds : DEFAULT_ROUNDS);
}

static bool run_drill(const struct lineup *lineup, struct routine routine,
                      struct experiment *experiment, GError **error)
{
    const size_t bytes =
        sizeof(struct drill) + rounds_of(lineup) * sizeof(struct timing[ALIGNMENTS]);
    struct drill *drill = child_shared_new(bytes);
    drill->lineup = lineup;
    drill->subject = lineup_contender(lineup, 0);
    drill->varies_offset = routine.varies_offset;
    drill->has_neighbour = routine.has_neighbour;
    drill->rounds = rounds_of(lineup);

    progress_show(&lineup->session->progress, "%s: timing", lineup->part->name);
    bool ran = compile(drill, error);
    const int64_t allowed = (int64_t)(lineup->method.max_time * G_USEC_PER_SEC);
    drill->deadline = allowed > 0 ? g_get_monotonic_time() + allowed : INT64_MAX;
    for (; ran && drill->step < routine.processes && has_round(drill, 0); drill->step++)
        ran = child_run(&(struct child){.work = routine.work, .context = drill}, error);
    if (ran)
        record(drill, experiment);
    for (guint i = 0; i < ALIGNMENTS; i++)
        build_clear(&drill->subject.timed[i]);
    child_shared_free(drill, bytes);
    return ran;
}

bool drill_first_run(struct lineup *lineup, struct experiment *experiment, GError **error)
{
    const struct routine routine = {time_first_run, .processes = rounds_of(lineup)};
    return run_drill(lineup, routine, experiment, error);
}

bool drill_interleaved(struct lineup *lineup, struct experiment *experiment, GError **error)
{
    return run_drill(lineup, (struct routine){time_in_turns, .processes = 1}, experiment, error);
}

bool drill_sequential(struct lineup *lineup, struct experiment *experiment, GError **error)
{
    return run_drill(lineup, (struct routine){time_one_series, .processes = 2}, experiment, error);
}

bool drill_offsets(struct lineup *lineup, struct experiment *experiment, GError **error)
{
    const struct routine routine = {time_in_turns, .processes = 1, .varies_offset = true};
    return run_drill(lineup, routine, experiment, error);
}

bool drill_neighbour(struct lineup *lineup, struct experiment *experiment, GError **error)
{
    const struct routine routine = {time_in_turns, .processes = 1, .has_neighbour = true};
    return run_drill(lineup, routine, experiment, error);
}
