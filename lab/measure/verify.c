/* A subject's first run, which counts its work and checks its answer. */
#include "lab/measure/comparison.h"

#include <inttypes.h>
#include <setjmp.h>

#include "jit/counters.h"
#include "jit/memory_account.h"
#include "jit/user/user.h"
#include "lab/measure/check_user_code.h"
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
    const struct variant_subject *subject;
    const struct user_check *check;
    bool over_budget, finished;
    uint64_t counters[COUNTER_COUNT];
    uint64_t counted_digest, digest, population;
    uint64_t user_hash_digest; /* the right one, where it takes a user's hash to tell */
    uint64_t peak_bytes, final_bytes;
    struct timing timing;
    double attempt_ns;
};

static bool follows_user_hash(const struct variant_subject *subject)
{
    return subject->variant.hash->file && subject->job->workload->digest_follows_hash;
}

static bool count(struct first_run *first, GError **error)
{
    const struct method *method = &first->comparison->method;
    struct library library;
    if (!library_open(&library, first->subject->counting.path, method->max_memory, error))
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
    if (!library_open(&library, first->subject->timed[0].path, first->comparison->method.max_memory,
                      error))
        return false;
    struct attempt attempt = {.job = first->subject->job, .library = &library, .keep = true};
    const int64_t start = g_get_monotonic_time();
    if (!attempt_start(&attempt, error) || !attempt_time(&attempt, &first->timing, error))
        return false;
    first->attempt_ns = 1e3 * (double)MAX(g_get_monotonic_time() - start, 1);
    first->digest = attempt.digest;
    first->population = attempt.population;
    first->peak_bytes = library.account ? library.account[ACCOUNT_PEAK] : 0;
    first->final_bytes = library.account ? library.account[ACCOUNT_HELD] : 0;
    return true;
}

static bool run_in_child(void *context, GError **error)
{
    struct first_run *first = context;
    stopwatch_prepare();
    if (!first->comparison->method.once && !count(first, error))
        return false;
    if (!first->over_budget && !run_timed_build(first, error))
        return false;
    first->finished = true;
    return first->comparison->method.once || !follows_user_hash(first->subject) ||
           user_check_expect(first->check, first->subject->job, &first->user_hash_digest, error);
}

static void record_counters(const struct variant_subject *subject, const uint64_t *counters)
{
    struct result *result = subject->subject.result;
    double *figures = result->figures;
    if (counters[COUNTER_OPERATIONS] > 0 && user_table_file(subject->variant.table)) {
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
    if (first->check->hides_memory) {
        sentences_add(result->notes, "Its memory is not measured; allocate all of it with "
                                     "lab_malloc, lab_calloc and lab_realloc.");
        return;
    }
    result->figures[FIGURE_TABLE_BYTES] = (double)first->peak_bytes;
    if (first->final_bytes > 0 && job->entries > 0)
        result->figures[FIGURE_BYTES_PER_ENTRY] =
            (double)first->final_bytes / (double)MAX(job->entries, job->most_entries);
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
    if (subject->job->workload->digest_follows_hash)
        return own;
    for (guint i = 0; subject_at(comparison, i) != subject; i++) {
        const struct variant_subject *earlier = subject_at(comparison, i);
        if (earlier->job == subject->job && earlier->subject.result->status == STATUS_OK)
            return earlier->subject.digest;
    }
    return own;
}

static bool judge_digests(struct variant_subject *subject, const struct first_run *first,
                          GError **error)
{
    const struct comparison *comparison = first->comparison;
    const bool once = comparison->method.once;
    subject->subject.digest = first_digest(comparison, subject, first->digest);
    if (!once && follows_user_hash(subject))
        subject->subject.digest = first->user_hash_digest;
    else if (!once && !subject->job->workload->expect(subject->job, &subject->variant,
                                                      &subject->subject.digest, error))
        return false;
    g_autoptr(GError) wrong = NULL;
    if (subject_check_digest(&subject->subject, first->digest, &wrong) &&
        (once || subject_check_digest(&subject->subject, first->counted_digest, &wrong)))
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

static double time_limit_of(const struct method *method, const struct variant *variant)
{
    if (method->once)
        return method->max_time;
    if (method->max_time == 0)
        return variant_has_user_code(variant) ? USER_CODE_TIME_LIMIT : 0;
    return MAX(method->max_time, LEAST_TIME_LIMIT);
}

bool verify(const struct comparison *comparison, struct variant_subject *subject, GError **error)
{
    const struct method *method = &comparison->method;
    progress_show(&comparison->workspace->progress, "%s: %s %s", comparison->name,
                  method->once ? "running" : "verifying", subject->variant.name);
    const struct variant *variant = &subject->variant;
    g_auto(UserCheck) check = {0};
    g_autoptr(GError) fault = NULL;
    if (!check_user_code(&check, variant, subject->job, comparison->workspace->scratch, &fault)) {
        result_stop(subject->subject.result, STATUS_FAILED, "%s", fault->message);
        return true;
    }
    struct first_run *first = child_shared_new(sizeof *first);
    *first = (struct first_run){.comparison = comparison, .subject = subject, .check = &check};
    struct child child = {
        .work = run_in_child, .context = first, .time_limit = time_limit_of(method, variant)};
    children_run(&child, 1, 1, NULL, NULL);

    bool judged = true;
    if (child.end == CHILD_TIMED_OUT)
        result_stop(subject->subject.result,
                    variant_has_user_code(variant) ? STATUS_FAILED : STATUS_PATHOLOGICAL,
                    "%s; raise --max-time to let it finish", child.message);
    else if (child.end != CHILD_SUCCEEDED)
        result_stop(subject->subject.result, STATUS_FAILED, "%s", child.message);
    else if (!first->finished)
        result_stop(subject->subject.result, STATUS_FAILED, "it called exit");
    else if (first->over_budget)
        stop_over_budget(subject, first->counters);
    else
        judged = judge_digests(subject, first, error);
    if (first->finished && !method->once)
        record_counters(subject, first->counters);
    g_free(child.message);
    child_shared_free(first, sizeof *first);
    return judged;
}
