/* The peer benchmark. docs/performance.md has the method and the figures. */
#include <errno.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "jit/hashes/hash.h"
#include "jit/tables/table.h"
#include "lab/console.h"
#include "lab/error.h"
#include "lab/experiment/plan.h"
#include "lab/libraries/library.h"
#include "life/engines/engine.h"
#include "reports/statistics.h"
#include "reports/words.h"
#include "tests/bench/golly.h"
#include "tests/bench/headers/headers.h"

#define GOLLY_PATTERN(path)                    \
    {                                          \
        "/usr/share/golly/Patterns/Life/" path \
    }

enum rivals { HASH_MAPS, QUICKLIFE, GOLLY };
enum { MAX_RIVALS = 2 };

struct event {
    const char *title;
    struct sources sources;
    uint64_t generations;
    enum rivals rivals;
    uint32_t rounds;
};

/* HashLife would take many seconds on the soup. */
static const struct event EVENTS[] = {
    {"maps: acorn", {.builtin_pattern = "acorn"}, 10000, HASH_MAPS, 8},
    {"maps: soup", {.soup_side = 512}, 20, HASH_MAPS, 6},
    {"tiles: acorn", {.builtin_pattern = "acorn"}, 100000, GOLLY, 12},
    {"tiles: gosper-gun", {.builtin_pattern = "gosper-gun"}, 10000, GOLLY, 12},
    {"tiles: soup", {.soup_side = 1024}, 1000, QUICKLIFE, 12},
    {"tiles: breeder", GOLLY_PATTERN("Breeders/breeder.lif"), 5000, GOLLY, 12},
    {"tiles: slide-breeder", GOLLY_PATTERN("Breeders/slide-breeder.rle"), 2000, GOLLY, 12},
    {"tiles: rake factory", GOLLY_PATTERN("Breeders/p90-rake-factory.rle"), 5000, GOLLY, 12},
    {"tiles: Turing machine", GOLLY_PATTERN("Signal-Circuitry/Turing-Machine-3-state.rle"), 2000,
     GOLLY, 12},
};

/* fib's product, with its halves folded together: good in every bit, as Abseil and khash need. */
static ir_val *emit_folded(const struct variant *variant, ir_val *key)
{
    ir_val *factor = ir_u64(ir_module_of(key), fib_hash.oracle(1, 0));
    return ir_xor(fib_hash.emit(variant, key), ir_mul_high(key, factor));
}

static const struct hash FOLDED = {"folded multiply", "for the rival maps", 64, emit_folded};

/* Each runs the upsert engine, with the hashes that suit it. Boost takes a hash's top bits. */
static const struct rival_map {
    const char *peer;
    const struct hash *hash;
} RIVAL_MAPS[] = {
    {"boost", &fib_hash}, {"boost", &FOLDED}, {"abseil", &FOLDED}, {"khash", &FOLDED}};

static struct variant variant_on(const struct table *table, const struct engine *engine)
{
    struct variant variant = variant_default();
    variant.hash = &fib_hash;
    variant.index = INDEX_HIGH;
    variant.table = table;
    variant.settings = SETTINGS(.engine = engine);
    return variant;
}

static void add_engine(struct comparison *comparison, const struct engine *engine,
                       const struct table *table, struct job *job)
{
    struct variant variant = variant_on(table, engine);
    variant.name = g_intern_string(words_printf("lab %s on %s", engine->name, table->name).text);
    comparison_add(comparison, &variant, job);
}

static bool add_rival_maps(struct comparison *comparison, struct job *job, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(RIVAL_MAPS); i++) {
        const struct rival_map *rival = &RIVAL_MAPS[i];
        struct variant variant =
            variant_on(peer_table_with_labs_hash(peer_named(rival->peer)), &upsert_engine);
        variant.hash = rival->hash;
        variant.name = g_intern_string(words_printf("%s, %s", rival->peer, rival->hash->name).text);
        if (!variant_check(&variant, error))
            return false;
        comparison_add(comparison, &variant, job);
    }
    return true;
}

/* The list ends with a NULL name. */
static bool find_rivals(struct rival *rivals, const struct event *event, const struct job *job,
                        const char *pattern_file, GError **error)
{
    return (event->rivals < QUICKLIFE ||
            golly_rival(&rivals[0], "QuickLife", job, pattern_file, error)) &&
           (event->rivals < GOLLY || golly_rival(&rivals[1], "HashLife", job, pattern_file, error));
}

static bool time_with_rivals(const struct comparison *comparison, struct rival *rivals,
                             GError **error)
{
    const struct subject *ours = comparison->subjects->pdata[0];
    g_autoptr(GPtrArray) subjects = g_ptr_array_new();
    g_ptr_array_extend(subjects, comparison->subjects, NULL, NULL);
    for (struct rival *rival = rivals; rival->name; rival++) {
        rival->subject.result = trial_add_result(comparison->trial, rival->name);
        rival->subject.copies = 1;
        rival->subject.digest = (uint64_t)ours->result->figures[FIGURE_POPULATION];
        g_ptr_array_add(subjects, rival);
    }
    return timer_run(subjects, &comparison->method, comparison->workspace, comparison->name, error);
}

/* Each one's time and memory, and its time over that of each of lab's engines. */
static bool print(const struct comparison *comparison, guint ours, GError **error)
{
    const GPtrArray *results = comparison->trial->results;
    g_autoptr(GString) out = g_string_new(NULL);
    g_string_printf(out, "%s (median, memory, and time over that of each of lab's engines)\n",
                    comparison->name);
    EACH (const struct result, result, results)
        if (result->status != STATUS_OK)
            return lab_fail(error, "%s: %s", result->variant, result->texts[TEXT_PROBLEM]);
    EACH (struct result, result, results) {
        g_string_append_printf(out, "  %-26s %9s %9s", result->variant,
                               words_time(result->figures[FIGURE_CPU_MEDIAN]).text,
                               words_bytes(result->figures[FIGURE_TABLE_BYTES]).text);
        for (guint i = 0; i < ours; i++) {
            g_array_set_size(result->series[SERIES_RATIOS], 0);
            result_judge(result, results->pdata[i], FALSE_CALL_RATE);
            g_string_append_printf(out, "   %-22s",
                                   result == results->pdata[i] ? "" : words_ratio(result).text);
        }
        g_string_append_c(out, '\n');
    }
    return console_write(g_string_append_c(out, '\n'), error);
}

bool bench_is_chosen(const char *title, char **filters)
{
    bool chosen = !filters[0];
    for (; *filters; filters++)
        chosen |= strstr(title, *filters) != NULL;
    return chosen;
}

static bool run_event(const struct event *event, const struct bench_options *options,
                      struct workspace *workspace, GError **error)
{
    struct sources sources = event->sources;
    sources.generations = event->generations;
    if (!bench_is_chosen(event->title, options->filters))
        return true;
    g_autoptr(Job) job =
        job_from_sources(&life_workload, &sources, KEY_INTEGER, workspace->seed, error);
    if (!job)
        return false;

    const struct method method = {.rounds =
                                      options->rounds ? (uint32_t)options->rounds : event->rounds,
                                  .max_memory = INT64_MAX,
                                  .comparisons = 1};
    g_autoptr(Run) run = run_new();
    g_autoptr(Comparison) comparison = comparison_new(event->title, method, workspace);
    add_engine(comparison, event->rivals == HASH_MAPS ? &bulk_engine : &tiles_engine, &bucket_table,
               job);
    if (event->rivals == HASH_MAPS) /* the peers' own algorithm, with no scans or prefetching */
        add_engine(comparison, &upsert_engine, &swiss_table, job);
    const guint ours = comparison->subjects->len;
    if (event->rivals == HASH_MAPS && !add_rival_maps(comparison, job, error))
        return false;
    struct rival rivals[MAX_RIVALS + 1] = {0};
    g_autofree char *pattern_file = g_build_filename(workspace->scratch, "pattern.lif", NULL);
    const bool ran = comparison_prepare(comparison, run_add_experiment(run), error) &&
                     find_rivals(rivals, event, job, pattern_file, error) &&
                     time_with_rivals(comparison, rivals, error) && print(comparison, ours, error);
    unlink(pattern_file);
    return ran;
}

static bool read_options(struct bench_options *options, char ***argv, GError **error)
{
    gboolean no_bypass = FALSE;
    const GOptionEntry entries[] = {
        {"rounds", 0, 0, G_OPTION_ARG_INT, &options->rounds, "for every event", "N"},
        {"scale", 0, 0, G_OPTION_ARG_DOUBLE, &options->scale, "of the headers' sizes", "FACTOR"},
        {"tasks", 0, 0, G_OPTION_ARG_STRING, &options->tasks, "such as hit,miss", "LIST"},
        {"try", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->tries,
         "a header to time in place of the usual ones, as flags for lab export; the word 'batches' "
         "or 'upsert' may follow",
         "FLAGS"},
        {"no-store-bypass", 0, 0, G_OPTION_ARG_NONE, &no_bypass,
         "make loads wait for the addresses of earlier stores, as some sandboxes do", NULL},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new("[PART OF A TITLE...]");
    g_option_context_add_main_entries(context, entries, NULL);
    if (!g_option_context_parse_strv(context, argv, error))
        return false;
    if (no_bypass && prctl(PR_SET_SPECULATION_CTRL, PR_SPEC_STORE_BYPASS, PR_SPEC_DISABLE, 0, 0))
        return lab_fail(error, "--no-store-bypass: %s", g_strerror(errno));
    options->filters = *argv + 1;
    return (options->rounds >= 0 && options->scale >= 0.001 && options->scale <= 100) ||
           lab_fail(error, "give --rounds above 0, and --scale from 0.001 to 100");
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    g_autoptr(GError) error = NULL;
    g_auto(GStrv) words = g_strdupv(argv);
    struct bench_options options = {.scale = 1};
    g_autofree char *folder =
        read_options(&options, &words, &error) ? g_dir_make_tmp("lab-bench-XXXXXX", &error) : NULL;
    struct workspace workspace = {.scratch = folder, .seed = 1, .progress.terminal = -1};
    if (!error)
        headers_run(&options, &workspace, &error);
    if (!error)
        dropin_run(&options, &workspace, &error);
    for (size_t i = 0; i < G_N_ELEMENTS(EVENTS) && !error; i++)
        run_event(&EVENTS[i], &options, &workspace, &error);
    if (folder)
        rmdir(folder);
    if (error)
        console_say("%s", error->message);
    return error ? EXIT_FAILURE : EXIT_SUCCESS;
}
