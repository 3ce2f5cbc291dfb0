/* Whether a candidate's speed was luck: its cost on keys that the program could as well have had.
 */
#include <math.h>
#include <setjmp.h>

#include "jit/counters.h"
#include "lab/pick/pick.h"
#include "workloads/traces/trace.h"

enum { MOST_KEYS = 1 << 16, TRACE_OPERATIONS = 1 << 20, OPERATIONS = 1 << 14 };
/* Far beyond what any load explains. It ends a collapse early. */
enum { BUDGET = 4 * 1000 * 1000, BUDGET_PER_OPERATION = 100 };
/* Sound hashes vary by less than this between key sets. */
static const double FRAGILE_FACTOR = 3, TIME_LIMIT = 20;
/* Where probes cannot be counted, times must do. They also vary with the caches. */
static const double FRAGILE_TIME_FACTOR = 10, TIMING_LIMIT = 2, ENOUGH_SECONDS = 0.1;
enum { TIMED_RUNS = 3 };

/* A narrow type may have no room for the job, and then that set is not checked. */
static void add_job(struct pick *pick, const struct keys *keys, guint size)
{
    const struct inputs inputs = {
        .seed = pick->workspace->seed, .keys = keys, .operations = OPERATIONS, .size = size};
    struct job *job = keys ? job_new(&table_workload, &inputs, NULL) : NULL;
    if (job) {
        g_ptr_array_add(pick->nearby, job);
        g_ptr_array_add(pick->nearby_names, g_strdup(keys->description));
    }
}

void pick_make_nearby_jobs(struct pick *pick, const struct inputs *inputs)
{
    pick->nearby = g_ptr_array_new_with_free_func((GDestroyNotify)job_unref);
    pick->nearby_names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Trace) start = inputs->trace ? trace_prefix(inputs->trace, TRACE_OPERATIONS) : NULL;
    g_autoptr(Keys) of_trace = start ? trace_keys(start, inputs->seed) : NULL;
    struct keys first = of_trace ? *of_trace : *inputs->keys;
    g_autoptr(GArray) array =
        keys_extended(&first, MIN(inputs->size ? inputs->size : first.array->len, MOST_KEYS));
    first.array = array;
    g_autoptr(Keys) random = keys_new(KEYS_RANDOM, first.type, NULL, 0, inputs->seed, NULL);
    add_job(pick, random, array->len);
    for (uint32_t i = 0; i < NEARBY_KEY_SETS && pick->nearby->len > 0; i++) {
        g_autoptr(Keys) nearby = keys_nearby(&first, i);
        add_job(pick, nearby, array->len);
    }
}

/* Shared with a child. */
struct count {
    const struct build *build;
    const struct job *job;
    double probes; /* for each operation, filling included */
    double ns;     /* of the fastest run, in a build that does not count */
    bool was_stopped;
    enum child_end end;
};

static bool count_in_child(void *context, GError **error)
{
    struct count *count = context;
    struct library library;
    if (!library_open(&library, count->build->path, 0, error))
        return false;
    uint64_t *counters = library.counters;
    jmp_buf escape;
    counters[COUNTER_BUDGET] = BUDGET;
    counters[COUNTER_BUDGET_PER_OPERATION] = BUDGET_PER_OPERATION;
    counters[COUNTER_ESCAPE] = (uintptr_t)escape;
    struct attempt attempt = {.job = count->job, .library = &library};
    struct timing unused;
    if (setjmp(escape)) /* NOLINT(cert-err52-cpp) */
        count->was_stopped = true;
    else if (!attempt_start(&attempt, error) || !attempt_time(&attempt, &unused, error))
        return false;
    count->probes = (double)counters[COUNTER_PROBES] / (double)MAX(counters[COUNTER_OPERATIONS], 1);
    return true;
}

/* A count for each set of keys, each made in a child of its own. The caller frees them. */
static struct count *count_each_set(const struct pick *pick, const struct build *build,
                                    struct child like)
{
    const guint sets = pick->nearby->len;
    struct count *shared = child_shared_new(sets * sizeof *shared);
    g_autofree struct child *children = g_new(struct child, sets);
    for (guint i = 0; i < sets; i++) {
        shared[i] = (struct count){build, pick->nearby->pdata[i], .ns = INFINITY};
        children[i] = (struct child){like.work, &shared[i], like.time_limit};
    }
    children_run(children, sets, g_get_num_processors(), NULL, NULL);
    struct count *counts = g_memdup2(shared, sets * sizeof *shared);
    child_shared_free(shared, sets * sizeof *shared);
    for (guint i = 0; i < sets; i++) {
        g_free(children[i].message);
        counts[i].end = children[i].end;
    }
    return counts;
}

static struct robustness robustness_by_probes(const struct pick *pick, const struct build *build)
{
    g_autofree struct count *counts =
        count_each_set(pick, build, (struct child){count_in_child, .time_limit = TIME_LIMIT});
    struct robustness worst = {.is_checked = true};
    bool all_ran = true;
    for (guint i = 0; i < pick->nearby->len; i++) {
        counts[i].was_stopped |= counts[i].end == CHILD_TIMED_OUT;
        all_ran &= counts[i].end == CHILD_SUCCEEDED;
        const double factor = counts[0].probes > 0 ? counts[i].probes / counts[0].probes : 0;
        worst.is_fragile |= i > 0 && (factor > FRAGILE_FACTOR || counts[i].was_stopped);
        if (i > 0 && factor > worst.factor) {
            worst.factor = factor;
            worst.keys = pick->nearby_names->pdata[i];
        }
    }
    if (!all_ran && worst.factor <= FRAGILE_FACTOR) /* the others do not show that it holds */
        worst.factor = 0;
    return worst;
}

static bool time_in_child(void *context, GError **error)
{
    struct count *count = context;
    struct library library;
    if (!library_open(&library, count->build->path, 0, error))
        return false;
    const double enough = pick_clock() + ENOUGH_SECONDS;
    for (int run = 0; run < TIMED_RUNS && (run == 0 || pick_clock() < enough); run++) {
        struct attempt attempt = {.job = count->job, .library = &library};
        struct timing timing;
        if (!attempt_start(&attempt, error) || !attempt_time(&attempt, &timing, error))
            return false;
        attempt_stop(&attempt);
        count->ns = MIN(count->ns, timing.cpu_ns);
    }
    return true;
}

/* Long texts are slower than random ones in any table, so the best nearby set is a yardstick too.
 */
static struct robustness robustness_by_time(const struct pick *pick, const struct build *build)
{
    g_autofree struct count *counts =
        count_each_set(pick, build, (struct child){time_in_child, .time_limit = TIMING_LIMIT});
    guint best = 1, worst = 1;
    bool has_failed = false;
    for (guint i = 0; i < pick->nearby->len; i++) {
        has_failed |= counts[i].end == CHILD_FAILED || counts[i].end == CHILD_KILLED;
        best = i > 0 && counts[i].ns < counts[best].ns ? i : best;
        worst = i > 0 && counts[i].ns > counts[worst].ns ? i : worst;
    }
    const double usual = MAX(counts[0].ns, isfinite(counts[best].ns) ? counts[best].ns : 0);
    const bool is_checked = !has_failed && isfinite(usual);
    return (struct robustness){.is_checked = is_checked,
                               .is_fragile =
                                   is_checked && counts[worst].ns > FRAGILE_TIME_FACTOR * usual,
                               .keys = pick->nearby_names->pdata[worst]};
}

static void check_batch(struct pick *pick, const GPtrArray *batch)
{
    progress_show(&pick->workspace->progress, "pick: trying the best on nearby keys");
    g_autofree struct build *builds = g_new(struct build, batch->len);
    g_autofree struct build **list = g_new(struct build *, batch->len);
    for (guint i = 0; i < batch->len; i++) {
        const struct pick_candidate *candidate = batch->pdata[i];
        builds[i] = (struct build){&candidate->variant, job_program(pick->nearby->pdata[0]),
                                   candidate_is_built_in(candidate) ? BUILD_COUNTING : BUILD_TIMED};
        list[i] = &builds[i];
    }
    compile_builds(list, batch->len, pick->workspace->scratch, NULL, NULL);
    for (guint i = 0; i < batch->len; i++) {
        struct pick_candidate *checked = batch->pdata[i];
        const bool is_counted = builds[i].kind == BUILD_COUNTING;
        checked->robustness =
            (is_counted ? robustness_by_probes : robustness_by_time)(pick, &builds[i]);
        build_clear(&builds[i]);
        EACH (struct pick_candidate, other, pick->candidates)
            if (is_counted && checked->robustness.is_fragile && !other->robustness.is_checked &&
                candidate_is_built_in(other) &&
                other->parts[PART_HASHING] == checked->parts[PART_HASHING])
                other->robustness.is_fragile = true;
    }
}

void robustness_check(struct pick *pick, const GPtrArray *candidates, guint wanted, double deadline)
{
    while (pick->nearby->len > 1 && pick_clock() < deadline) {
        g_autoptr(GPtrArray) batch = g_ptr_array_new();
        guint holding = 0;
        EACH (struct pick_candidate, candidate, candidates) {
            if (candidate == pick->against || !candidate_is_built_in(candidate) ||
                candidate->robustness.is_fragile)
                continue;
            if (candidate->robustness.is_checked)
                holding += batch->len == 0;
            else if (holding < wanted && batch->len < g_get_num_processors())
                g_ptr_array_add(batch, candidate);
        }
        if (batch->len == 0)
            return;
        check_batch(pick, batch);
    }
}

void robustness_time(struct pick *pick, const GPtrArray *finalists, double deadline)
{
    EACH (struct pick_candidate, finalist, finalists) {
        const double compiling = finalist->build.cpu_ns / 1e9;
        if (finalist == pick->against || candidate_is_built_in(finalist) || pick->nearby->len < 2 ||
            pick_clock() + compiling > deadline)
            continue;
        g_autoptr(GPtrArray) alone = g_ptr_array_new();
        g_ptr_array_add(alone, finalist);
        check_batch(pick, alone);
    }
}
