/* The peer benchmark. docs/performance.md has the method and the figures. */
#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "jit/hashes/hash.h"
#include "jit/tables/table.h"
#include "lab/console.h"
#include "lab/error.h"
#include "lab/experiment/plan.h"
#include "life/engines/engine.h"
#include "reports/statistics.h"
#include "reports/words.h"
#include "tests/bench/rivals.h"

#define GOLLY_PATTERN(path)                    \
    {                                          \
        "/usr/share/golly/Patterns/Life/" path \
    }

enum rivals { HASH_MAPS, QUICKLIFE, QUICKLIFE_AND_HASHLIFE };
enum { MAX_RIVALS = 8 };

struct event {
    const struct engine *engine; /* NULL for the table kernel */
    struct sources sources;
    uint64_t generations;
    enum rivals rivals;
    uint32_t rounds;
};

static const struct event EVENTS[] = {
    {&bulk_engine, {.builtin_pattern = "acorn"}, 10000, HASH_MAPS, 12},
    {&bulk_engine, {.soup_side = 1024}, 30, HASH_MAPS, 8},
    {&tiles_engine, {.builtin_pattern = "acorn"}, 100000, QUICKLIFE_AND_HASHLIFE, 12},
    {&tiles_engine, {.builtin_pattern = "gosper-gun"}, 10000, QUICKLIFE_AND_HASHLIFE, 12},
    {&tiles_engine, {.soup_side = 1024}, 1000, QUICKLIFE, 12}, /* HashLife takes many seconds */
    {&tiles_engine, GOLLY_PATTERN("Breeders/breeder.lif"), 5000, QUICKLIFE_AND_HASHLIFE, 12},
    {&tiles_engine, GOLLY_PATTERN("Breeders/slide-breeder.rle"), 2000, QUICKLIFE_AND_HASHLIFE, 12},
    {&tiles_engine, GOLLY_PATTERN("Breeders/p90-rake-factory.rle"), 5000, QUICKLIFE_AND_HASHLIFE,
     12},
    {&tiles_engine, GOLLY_PATTERN("Signal-Circuitry/Turing-Machine-3-state.rle"), 2000,
     QUICKLIFE_AND_HASHLIFE, 12},
    {NULL, {.keys = KEYS_RANDOM, .size = 10000}, 0, HASH_MAPS, 60},
    {NULL, {.keys = KEYS_RANDOM, .size = 10000000}, 0, HASH_MAPS, 32},
};

static void add_tuned_variants(struct comparison *comparison, const struct event *event,
                               struct job *job)
{
    struct variant variant = variant_default();
    variant.hash = &fib_hash;
    variant.index = INDEX_HIGH;
    variant.engine = event->engine ? event->engine : engines[0];
    for (const struct table *const *table = tables; *table; table++) {
        variant.table = *table;
        variant.name = g_intern_string(
            words_printf("lab %s", event->engine ? event->engine->name : (*table)->name).text);
        if (!event->engine || *table == &bucket_table)
            comparison_add(comparison, &variant, job);
    }
}

/* The list ends with a NULL name. */
static bool find_rivals(struct rival *rivals, const struct event *event, const struct job *job,
                        const char *pattern_file, GError **error)
{
    for (size_t i = 0; event->rivals == HASH_MAPS && peers[i].name; i++)
        rivals[i] = peer_rival(&peers[i], job);
    return (event->rivals < QUICKLIFE ||
            golly_rival(&rivals[0], "QuickLife", job, pattern_file, error)) &&
           (event->rivals < QUICKLIFE_AND_HASHLIFE ||
            golly_rival(&rivals[1], "HashLife", job, pattern_file, error));
}

static bool time_with_rivals(const struct comparison *comparison, struct rival *rivals,
                             GError **error)
{
    const struct subject *ours = comparison->subjects->pdata[0];
    g_autoptr(GPtrArray) subjects = g_ptr_array_new();
    g_ptr_array_extend(subjects, comparison->subjects, NULL, NULL);
    uint64_t *peaks = child_shared_new(MAX_RIVALS * sizeof *peaks);
    for (struct rival *rival = rivals; rival->name; rival++) {
        rival->peak_bytes = &peaks[rival - rivals];
        rival->subject.result = trial_add_result(comparison->trial, rival->name);
        rival->subject.copies = 1;
        rival->subject.keeps_state = ours->keeps_state;
        rival->subject.digest = result_has(ours->result, FIGURE_POPULATION)
                                    ? (uint64_t)ours->result->figures[FIGURE_POPULATION]
                                    : ours->digest;
        g_ptr_array_add(subjects, rival);
    }
    const bool timed =
        timer_run(subjects, &comparison->method, comparison->workspace, comparison->name, error);
    for (const struct rival *rival = rivals; rival->name; rival++)
        if (*rival->peak_bytes > 0)
            rival->subject.result->figures[FIGURE_TABLE_BYTES] = (double)*rival->peak_bytes;
    child_shared_free(peaks, MAX_RIVALS * sizeof *peaks);
    return timed;
}

/* Each one's time and memory, and its time over that of lab's fastest. */
static bool print(const struct comparison *comparison, GError **error)
{
    const GPtrArray *results = comparison->trial->results;
    const struct result *best = results->pdata[0];
    for (guint i = 0; i < comparison->subjects->len; i++)
        if (((const struct result *)results->pdata[i])->figures[FIGURE_RATIO] <
            best->figures[FIGURE_RATIO])
            best = results->pdata[i];
    g_autoptr(GString) out = g_string_new(NULL);
    g_string_printf(out, "%s (%" PRIu64 " rounds)\n  %-26s %9s %9s   time over %s\n",
                    comparison->name, comparison->method.rounds, "", "median", "memory",
                    best->variant);
    for (guint i = 0; i < results->len; i++) {
        struct result *result = results->pdata[i];
        if (result->status != STATUS_OK)
            return lab_fail(error, "%s: %s", result->variant, result->texts[TEXT_PROBLEM]);
        g_array_set_size(result->series[SERIES_RATIOS], 0);
        result_judge(result, best, FALSE_CALL_RATE);
        g_string_append_printf(out, "  %-26s %9s %9s   %s\n", result->variant,
                               words_time(result->figures[FIGURE_CPU_MEDIAN]).text,
                               words_bytes(result->figures[FIGURE_TABLE_BYTES]).text,
                               result == best ? "" : words_ratio(result).text);
    }
    return console_write(g_string_append_c(out, '\n'), error);
}

static bool is_chosen(const char *title, char **filters)
{
    bool chosen = !filters[0];
    for (; *filters; filters++)
        chosen |= strstr(title, *filters) != NULL;
    return chosen;
}

static bool run_event(const struct event *event, char **filters, struct workspace *workspace,
                      GError **error)
{
    struct sources sources = event->sources;
    sources.generations = event->generations;
    g_autoptr(Job) job = job_from_sources(event->engine ? &life_workload : &table_workload,
                                          &sources, KEY_INTEGER, workspace->seed, error);
    if (!job)
        return false;
    g_autofree char *title =
        g_strconcat(event->engine ? event->engine->name : "table", ": ", job->title, NULL);
    if (!is_chosen(title, filters))
        return true;

    const struct method method = {
        .rounds = event->rounds, .max_memory = INT64_MAX, .comparisons = 1};
    g_autoptr(Run) run = run_new();
    g_autoptr(Comparison) comparison = comparison_new(title, method, workspace);
    add_tuned_variants(comparison, event, job);
    struct rival rivals[MAX_RIVALS + 1] = {0};
    g_autofree char *pattern_file = g_build_filename(workspace->scratch, "pattern.lif", NULL);
    const bool ran = comparison_prepare(comparison, run_add_experiment(run), error) &&
                     find_rivals(rivals, event, job, pattern_file, error) &&
                     time_with_rivals(comparison, rivals, error) && print(comparison, error);
    unlink(pattern_file);
    return ran;
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *folder = g_dir_make_tmp("lab-bench-XXXXXX", &error);
    struct workspace workspace = {.scratch = folder, .seed = 1, .progress.terminal = -1};
    for (size_t i = 0; i < G_N_ELEMENTS(EVENTS) && !error; i++)
        run_event(&EVENTS[i], argv + 1, &workspace, &error);
    if (folder)
        rmdir(folder);
    if (error)
        console_say("%s", error->message);
    return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
