/* A subject's first run, which counts its work and checks its answer. */
#include "lab/measure/comparison.h"

#include <inttypes.h>
#include <setjmp.h>

#include "jit/counters.h"
#include "jit/memory_account.h"
#include "jit/tables/table.h"
#include "lab/measure/check_user_code.h"
#include "reports/findings/measuring.h"
#include "reports/statistics.h"
#include "reports/words.h"

enum { DEFAULT_BUDGET = 200 * 1000 * 1000, DEFAULT_BUDGET_PER_OPERATION = 50 };
/* A --max-time meant to cut the rounds short should not condemn a sound variant. */
static const double LEAST_TIME_LIMIT = 2;
/* No probe budget can stop a user's code, so time does: in seconds. */
enum { USER_CODE_TIME_LIMIT = 60 };

/* Shared with the child. */
struct first_run {
    const struct comparison *comparison;
    struct variant_subject *subject;
    uint64_t max_memory;
    const uint64_t *account; /* of the build that is running, in the child */
    bool hides_memory, lacked_memory, over_budget, finished;
    uint64_t counters[COUNTER_COUNT];
    uint64_t counted_digest, digest, population;
    uint64_t user_hash_digest; /* the right one, where it takes a user's hash to tell */
    uint64_t peak_bytes;
    uint64_t held_bytes; /* before the run or after it, whichever is more: erasing may free some */
    struct timing timing;
    double attempt_ns;
};

static bool is_counted(const struct method *method)
{
    return !method->once && !method->only_times;
}

static bool open_build(struct first_run *first, const struct build *build, struct library *library,
                       GError **error)
{
    if (!library_open(library, build->path, first->max_memory, error))
        return false;
    first->account = library->account;
    return true;
}

static bool count(struct first_run *first, GError **error)
{
    const struct method *method = &first->comparison->method;
    struct library library;
    if (!open_build(first, &first->subject->counting, &library, error))
        return false;
    uint64_t *counters = library.counters;
    jmp_buf escape;
    counters[COUNTER_BUDGET] = method->max_probes ? method->max_probes : DEFAULT_BUDGET;
    counters[COUNTER_BUDGET_PER_OPERATION] = method->max_probes ? 0 : DEFAULT_BUDGET_PER_OPERATION;
    counters[COUNTER_ESCAPE] = (uintptr_t)escape;

    if (setjmp(escape)) { /* NOLINT(cert-err52-cpp) */
        first->over_budget = true;
    } else {
        struct attempt attempt = {.job = first->subject->job, .library = &library};
        struct timing unused;
        if (!attempt_start(&attempt, error))
            return false;
        memset(counters, 0, COUNTER_BUDGET * sizeof *counters); /* seeding is not the workload's */
        if (!attempt_time(&attempt, &unused, error))
            return false;
        first->counted_digest = attempt.digest;
        attempt_stop(&attempt);
    }
    memcpy(first->counters, counters, sizeof first->counters);
    return true;
}

static bool run_timed_build(struct first_run *first, GError **error)
{
    struct library library;
    if (!open_build(first, &first->subject->timed[0], &library, error))
        return false;
    struct attempt attempt = {.job = first->subject->job, .library = &library, .keep = true};
    const int64_t start = g_get_monotonic_time();
    if (!attempt_start(&attempt, error))
        return false;
    const uint64_t filled_bytes = library.account ? library.account[ACCOUNT_HELD] : 0;
    if (!attempt_time(&attempt, &first->timing, error))
        return false;
    first->attempt_ns = 1e3 * (double)MAX(g_get_monotonic_time() - start, 1);
    first->digest = attempt.digest;
    first->population = attempt.population;
    first->peak_bytes = library.account ? library.account[ACCOUNT_PEAK] : 0;
    first->held_bytes = library.account ? MAX(library.account[ACCOUNT_HELD], filled_bytes) : 0;
    return true;
}

static double time_limit_of(const struct method *method, const struct variant *variant)
{
    if (method->once)
        return method->max_time;
    if (method->max_time == 0)
        return variant_has_user_code(variant) || variant->table->has_own_slots
                   ? USER_CODE_TIME_LIMIT
                   : 0;
    return MAX(method->max_time, LEAST_TIME_LIMIT);
}

static bool run_in_child(void *context, GError **error)
{
    struct first_run *first = context;
    const struct method *method = &first->comparison->method;
    const struct variant_subject *subject = first->subject;
    g_auto(UserCheck) check = {0};
    child_limit_time(0); /* the check has limits of its own */
    if (!check_user_code(&check, &subject->variant, subject->job,
                         first->comparison->workspace->scratch, error))
        return false;
    first->hides_memory = check.hides_memory;
    child_limit_time(time_limit_of(method, &subject->variant));
    heap_prepare(method->heap);
    if ((is_counted(method) && !count(first, error)) ||
        !(first->over_budget || run_timed_build(first, error))) {
        first->lacked_memory = first->account && first->account[ACCOUNT_REFUSED] > 0;
        return false;
    }
    first->finished = true;
    return method->once || !follows_user_hash(subject) ||
           user_check_expect(&check, subject->job, &first->user_hash_digest, error);
}

static void record_counters(const struct variant_subject *subject, const uint64_t *counters)
{
    struct result *result = subject->subject.result;
    double *figures = result->figures;
    if (counters[COUNTER_OPERATIONS] > 0 && subject->variant.table->has_own_slots) {
        figures[FIGURE_OPERATIONS] = (double)counters[COUNTER_OPERATIONS];
        return; /* nothing is counted inside it */
    }
    figures[FIGURE_HASH_CALLS] = (double)counters[COUNTER_HASH_CALLS];
    if (counters[COUNTER_OPERATIONS] == 0)
        return;
    figures[FIGURE_OPERATIONS] = (double)counters[COUNTER_OPERATIONS];
    figures[FIGURE_PROBES] = (double)counters[COUNTER_PROBES];
    figures[FIGURE_PROBES_PER_OPERATION] = figures[FIGURE_PROBES] / figures[FIGURE_OPERATIONS];
    figures[FIGURE_REHASHES] = (double)counters[COUNTER_REHASHES];
    figures[FIGURE_REBUILDS] = (double)counters[COUNTER_REBUILDS];
    figures[FIGURE_REBUILD_PROBES] = (double)counters[COUNTER_REBUILD_PROBES];
    figures[FIGURE_BYTES_MOVED] = (double)counters[COUNTER_BYTES_MOVED];
    for (uint32_t bin = 0; bin < PROBE_BINS; bin++) {
        if (counters[COUNTER_PROBE_BINS + bin] > 0) {
            series_add(result, SERIES_PROBE_LIMITS, (double)counters_bin_limit(bin));
            series_add(result, SERIES_PROBE_OPERATIONS, (double)counters[COUNTER_PROBE_BINS + bin]);
        }
    }
}

static void record_memory(struct result *result, const struct job *job,
                          const struct first_run *first)
{
    if (first->peak_bytes == 0)
        return;
    if (first->hides_memory) {
        finding_add(result->notes, &memory_unmeasured, NULL);
        return;
    }
    result->figures[FIGURE_TABLE_BYTES] = (double)first->peak_bytes;
    if (first->held_bytes > 0 && job->entries > 0)
        result->figures[FIGURE_BYTES_PER_ENTRY] =
            (double)first->held_bytes / (double)MAX(job->entries, job->most_entries);
}

static void record_outcome(struct variant_subject *subject, const struct first_run *first)
{
    const struct job *job = subject->job;
    struct result *result = subject->subject.result;
    subject->subject.attempt_ns = first->attempt_ns;
    subject->subject.run_ns = first->timing.cpu_ns;
    result->texts[TEXT_DIGEST] = text_new("%016" PRIx64, first->digest);
    if (job->workload->needs & NEEDS_PATTERN)
        result->figures[FIGURE_POPULATION] = (double)first->population;
    record_memory(result, job, first);
    if (first->comparison->method.once) {
        timing_record(first->timing, result);
        result_summarise(result, job->work, SIZE_MAX);
    }
}

/* With no oracle to ask, subjects that must agree are held against the first of them. */
static uint64_t first_digest(const struct comparison *comparison,
                             const struct variant_subject *subject, uint64_t own)
{
    if (subject->job->workload->only_hashes)
        return own;
    for (guint i = 0; subject_at(comparison, i) != subject; i++) {
        const struct variant_subject *earlier = subject_at(comparison, i);
        if (earlier->job == subject->job && earlier->subject.result->status == STATUS_OK)
            return earlier->subject.digest;
    }
    return own;
}

static bool judge_digests(struct comparison *comparison, const struct first_run *first,
                          GError **error)
{
    struct variant_subject *subject = first->subject;
    const bool once = comparison->method.once;
    subject->subject.digest = first_digest(comparison, subject, first->digest);
    if (!once && follows_user_hash(subject))
        subject->subject.digest = first->user_hash_digest;
    else if (!once && !reference_digest(comparison, subject, error))
        return false;
    g_autoptr(GError) wrong = NULL;
    if (subject_check_digest(&subject->subject, first->digest, &wrong) &&
        (!is_counted(&comparison->method) ||
         subject_check_digest(&subject->subject, first->counted_digest, &wrong)))
        record_outcome(subject, first);
    else
        result_stop(subject->subject.result, STATUS_FAILED, "%s", wrong->message);
    return true;
}

static void stop_over_budget(struct variant_subject *subject, const uint64_t *counters)
{
    const double probes = (double)(counters[COUNTER_PROBES] + counters[COUNTER_REBUILD_PROBES]);
    result_stop(subject->subject.result, STATUS_PATHOLOGICAL,
                "stopped after %s probes, %s for each operation; raise --max-probes to time it",
                words_about(probes).text,
                words_number(probes / (double)MAX(counters[COUNTER_OPERATIONS], 1)).text);
}

static bool judge(struct comparison *comparison, const struct child *child, GError **error)
{
    const struct first_run *first = child->context;
    struct variant_subject *subject = first->subject;
    struct result *result = subject->subject.result;
    if (child->end == CHILD_TIMED_OUT)
        result_stop(result,
                    variant_has_user_code(&subject->variant) ? STATUS_FAILED : STATUS_UNFINISHED,
                    "%s; raise --max-time to let it finish", child->message);
    else if (child->end != CHILD_SUCCEEDED)
        result_stop(result, STATUS_FAILED, "%s", child->message);
    else if (!first->finished)
        result_stop(result, STATUS_FAILED, "it called exit");
    else if (first->over_budget)
        stop_over_budget(subject, first->counters);
    else if (!judge_digests(comparison, first, error))
        return false;
    if (first->finished && is_counted(&comparison->method)) {
        record_counters(subject, first->counters);
        code_record_executed(subject, first->counters);
    }

    return true;
}

static void show_verifying(void *context, size_t done, size_t total)
{
    const struct comparison *comparison = context;
    progress_show(&comparison->workspace->progress, "%s: %s %zu of %zu", comparison->name,
                  comparison->method.once ? "running" : "verifying", done + 1, total);
}

/* Those that run side by side share the memory, and one that needs more runs again, alone. */
static void run_all(struct comparison *comparison, struct child *children, guint count)
{
    const struct method *method = &comparison->method;
    const uint32_t at_once = method->once ? 1 : CLAMP(count, 1, g_get_num_processors());
    for (guint i = 0; i < count; i++)
        ((struct first_run *)children[i].context)->max_memory =
            (method->max_memory + at_once - 1) / at_once;
    children_run(children, count, at_once, show_verifying, comparison);
    for (guint i = 0; i < count && at_once > 1; i++) {
        struct first_run *first = children[i].context;
        if (first->lacked_memory) {
            *first = (struct first_run){comparison, first->subject};
            g_free(children[i].message);
            run_all(comparison, &children[i], 1);
        }
    }
}

bool verify(struct comparison *comparison, guint first, guint count, GError **error)
{
    struct first_run *runs = child_shared_new(count * sizeof *runs);
    g_autofree struct child *children = g_new(struct child, count);
    guint sound = 0;
    for (guint i = 0; i < count; i++) {
        struct variant_subject *subject = subject_at(comparison, first + i);
        runs[i] = (struct first_run){comparison, subject};
        if (subject->subject.result->status == STATUS_OK)
            children[sound++] = (struct child){
                run_in_child, &runs[i], time_limit_of(&comparison->method, &subject->variant)};
    }
    run_all(comparison, children, sound);
    bool judged = true;
    for (guint i = 0; i < sound; i++) {
        judged = judged && judge(comparison, &children[i], error);
        g_free(children[i].message);
    }
    child_shared_free(runs, count * sizeof *runs);
    return judged;
}
