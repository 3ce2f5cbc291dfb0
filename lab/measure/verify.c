#include "lab/measure/verify.h"

#include <inttypes.h>
#include <setjmp.h>
#include <signal.h>
#include <unistd.h>

#include "jit/counters.h"
#include "jit/memory_account.h"
#include "jit/user/user.h"
#include "lab/measure/check_user_code.h"
#include "lab/measure/stopwatch.h"
#include "reports/statistics.h"
#include "reports/words.h"

enum { DEFAULT_BUDGET = 200 * 1000 * 1000, DEFAULT_BUDGET_PER_OPERATION = 50 };
/* A --max-time meant to cut the rounds short should not condemn a sound variant. */
static const double LEAST_TIME_LIMIT = 2;
/* No probe budget can stop a user's code, so time does: in seconds, and in first runs. */
enum { USER_CODE_TIME_LIMIT = 60, LEAST_WATCH = 10, WATCHED_RUNS = 50 };

/* Shared with the child. */
struct first_run {
    const struct contest *contest;
    const struct contender *contender;
    const struct user_check *check;
    bool over_budget, finished;
    uint64_t counters[COUNTER_COUNT];
    uint64_t counted_digest, digest, population;
    uint64_t user_hash_digest; /* the right one, where it takes a user's hash to tell */
    uint64_t peak_bytes, final_bytes;
    struct timing timing;
    double attempt_ns;
};

bool verify_digest(const struct contender *contender, uint64_t digest, GError **error)
{
    const struct hash *hash = contender->variant.hash;
    return digest == contender->digest ||
           lab_fail(
               error, "wrong result: the digest is %016" PRIx64 " and should be %016" PRIx64 "%s",
               digest, contender->digest,
               hash && hash->file ? "; check that the hash never gives different hashes for one key"
                                  : "");
}

static void report_hang(int signal_number G_GNUC_UNUSED)
{
    static const char message[] = "it hangs, in a run that it finished before";
    G_GNUC_UNUSED const ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    _exit(EXIT_FAILURE);
}

void verify_watch(const struct contender *contender)
{
    const double seconds = LEAST_WATCH + WATCHED_RUNS * contender->verified_ns / 1e9;
    signal(SIGALRM, report_hang);
    alarm(variant_has_user_code(&contender->variant) ? (unsigned)seconds : 0);
}

static bool follows_user_hash(const struct contender *contender)
{
    return contender->variant.hash->file && contender->job->workload->digest_follows_hash;
}

static bool count(struct first_run *first, GError **error)
{
    const struct method *method = &first->contest->method;
    struct library library;
    if (!library_open(&library, first->contender->counting.path, method->max_memory, error))
        return false;
    uint64_t *counters = library.counters;
    jmp_buf escape;
    counters[COUNTER_BUDGET] = method->max_probes ? method->max_probes : DEFAULT_BUDGET;
    counters[COUNTER_BUDGET_PER_OPERATION] = method->max_probes ? 0 : DEFAULT_BUDGET_PER_OPERATION;
    counters[COUNTER_ESCAPE] = (uintptr_t)escape;

    if (setjmp(escape)) { /* NOLINT(cert-err52-cpp) */
        first->over_budget = true;
    } else {
        struct attempt attempt = {.job = first->contender->job, .library = &library};
        struct timing unused;
        if (!attempt_start(&attempt, error))
            return false;
        memset(counters, 0, COUNTER_BUDGET * sizeof *counters); /* seeding is not the workload's */
        if (!stopwatch_run(&attempt, &unused, error))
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
    if (!library_open(&library, first->contender->timed[0].path, first->contest->method.max_memory,
                      error))
        return false;
    struct attempt attempt = {.job = first->contender->job, .library = &library, .keep = true};
    const int64_t start = g_get_monotonic_time();
    if (!attempt_start(&attempt, error) || !stopwatch_run(&attempt, &first->timing, error))
        return false;
    first->attempt_ns = 1e3 * (double)(g_get_monotonic_time() - start);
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
    if (!first->contest->method.once && !count(first, error))
        return false;
    if (!first->over_budget && !run_timed_build(first, error))
        return false;
    first->finished = true;
    return first->contest->method.once || !follows_user_hash(first->contender) ||
           user_check_expect(first->check, first->contender->job, &first->user_hash_digest, error);
}

static void record_counters(const struct contender *contender, const uint64_t *counters)
{
    struct result *result = contender->result;
    double *figures = result->figures;
    if (counters[COUNTER_OPERATIONS] > 0 && user_table_file(contender->variant.table)) {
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
        result->figures[FIGURE_BYTES_PER_ENTRY] = (double)first->final_bytes / (double)job->entries;
}

static void record_outcome(struct contender *contender, const struct first_run *first)
{
    const struct job *job = contender->job;
    struct result *result = contender->result;
    contender->verified_ns = first->attempt_ns;
    contender->run_ns = first->timing.cpu_ns;
    result->texts[TEXT_DIGEST] = text_new("%016" PRIx64, first->digest);
    if (job->workload->needs & NEEDS_PATTERN)
        result->figures[FIGURE_POPULATION] = (double)first->population;
    record_memory(result, job, first);
    if (first->contest->method.once) {
        series_add(result, SERIES_CPU_NS, first->timing.cpu_ns);
        series_add(result, SERIES_WALL_NS, first->timing.wall_ns);
        result_summarise(result, job->work);
    }
}

/* With no oracle to ask, contenders that must agree are held against the first of them. */
static uint64_t digest_of_peers(const struct contest *contest, const struct contender *contender,
                                uint64_t own)
{
    if (contender->job->workload->digest_follows_hash)
        return own;
    for (const struct contender *peer = contest->contenders; peer < contender; peer++)
        if (peer->job == contender->job && peer->result->status == STATUS_OK)
            return peer->digest;
    return own;
}

static bool judge_digests(struct contender *contender, const struct first_run *first,
                          GError **error)
{
    const struct contest *contest = first->contest;
    const bool once = contest->method.once;
    contender->digest = digest_of_peers(contest, contender, first->digest);
    if (!once && follows_user_hash(contender))
        contender->digest = first->user_hash_digest;
    else if (!once && !contender->job->workload->expect(contender->job, &contender->variant,
                                                        &contender->digest, error))
        return false;
    g_autoptr(GError) wrong = NULL;
    if (verify_digest(contender, first->digest, &wrong) &&
        (once || verify_digest(contender, first->counted_digest, &wrong)))
        record_outcome(contender, first);
    else
        contender_stop(contender, STATUS_FAILED, "%s", wrong->message);
    return true;
}

static void stop_over_budget(struct contender *contender, const uint64_t *counters)
{
    const double probes = (double)(counters[COUNTER_PROBES] + counters[COUNTER_REBUILD_PROBES]);
    contender_stop(contender, STATUS_PATHOLOGICAL,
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

bool verify(const struct contest *contest, struct contender *contender, GError **error)
{
    const struct method *method = &contest->method;
    progress_show(&contest->session->progress, "%s: %s %s", contest->trial->name,
                  method->once ? "running" : "verifying", contender->name);
    const struct variant *variant = &contender->variant;
    g_auto(UserCheck) check = {0};
    g_autoptr(GError) fault = NULL;
    if (!check_user_code(&check, variant, contender->job, contest->session->scratch, &fault)) {
        contender_stop(contender, STATUS_FAILED, "%s", fault->message);
        return true;
    }
    struct first_run *first = child_shared_new(sizeof *first);
    *first = (struct first_run){.contest = contest, .contender = contender, .check = &check};
    struct child child = {
        .work = run_in_child, .context = first, .time_limit = time_limit_of(method, variant)};
    children_run(&child, 1, 1, NULL, NULL);

    bool judged = true;
    if (child.end == CHILD_TIMED_OUT)
        contender_stop(contender,
                       variant_has_user_code(variant) ? STATUS_FAILED : STATUS_PATHOLOGICAL,
                       "%s; raise --max-time to let it finish", child.message);
    else if (child.end != CHILD_SUCCEEDED)
        contender_stop(contender, STATUS_FAILED, "%s", child.message);
    else if (!first->finished)
        contender_stop(contender, STATUS_FAILED, "it called exit");
    else if (first->over_budget)
        stop_over_budget(contender, first->counters);
    else
        judged = judge_digests(contender, first, error);
    if (first->finished && !method->once)
        record_counters(contender, first->counters);
    g_free(child.message);
    child_shared_free(first, sizeof *first);
    return judged;
}
