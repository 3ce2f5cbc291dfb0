#include "reports/results.h"

#include <math.h>

#include "reports/finding.h"
#include "reports/profile.h"

const char *const status_names[STATUS_COUNT] = {
    [STATUS_OK] = "ok",
    [STATUS_FAILED] = "failed",
    [STATUS_PATHOLOGICAL] = "pathological",
    [STATUS_UNFINISHED] = "unfinished",
};

const char *const verdict_names[VERDICT_COUNT] = {
    [VERDICT_NONE] = "",         [VERDICT_BASELINE] = "baseline",
    [VERDICT_FASTER] = "faster", [VERDICT_SLOWER] = "slower",
    [VERDICT_SAME] = "same",     [VERDICT_INCONCLUSIVE] = "inconclusive",
};

const struct field figure_fields[FIGURE_COUNT] = {
    [FIGURE_POPULATION] = {NULL, "population", true},
    [FIGURE_ROUNDS] = {NULL, "rounds", true},
    [FIGURE_CPU_MEDIAN] = {"cpu_ns", "median", false},
    [FIGURE_CPU_P95] = {"cpu_ns", "p95", false},
    [FIGURE_WALL_MEDIAN] = {"wall_ns", "median", false},
    [FIGURE_WALL_P95] = {"wall_ns", "p95", false},
    [FIGURE_NS_PER_UNIT] = {"cpu_ns", "per_unit", false},
    [FIGURE_RATIO] = {"ratio", "estimate", false},
    [FIGURE_RATIO_LOW] = {"ratio", "low", false},
    [FIGURE_RATIO_HIGH] = {"ratio", "high", false},
    [FIGURE_PREDICTED_RATIO] = {"predicted", "ratio", false},
    [FIGURE_COMPILE_NS] = {"compile", "cpu_ns", true},
    [FIGURE_PAYBACK] = {"compile", "payback_units", true},
    [FIGURE_OPERATIONS] = {"counters", "operations", true},
    [FIGURE_HASH_CALLS] = {"counters", "hash_calls", true},
    [FIGURE_PROBES] = {"counters", "probes", true},
    [FIGURE_PROBES_PER_OPERATION] = {"counters", "probes_per_operation", false},
    [FIGURE_REHASHES] = {"counters", "rehashes", true},
    [FIGURE_REBUILDS] = {"counters", "rebuilds", true},
    [FIGURE_REBUILD_PROBES] = {"counters", "rebuild_probes", true},
    [FIGURE_TABLE_BYTES] = {"counters", "table_bytes", true},
    [FIGURE_BYTES_PER_ENTRY] = {"counters", "bytes_per_entry", false},
    [FIGURE_BYTES_MOVED] = {"counters", "bytes_moved", true},
    [FIGURE_EXECUTED_CALLS] = {"counters", "calls", true},
    [FIGURE_EXECUTED_POINTER_CALLS] = {"counters", "pointer_calls", true},
    [FIGURE_EXECUTED_DIVISIONS] = {"counters", "divisions", true},
    [FIGURE_INSTRUCTIONS] = {"counters", "instructions", true},
    [FIGURE_SIMULATED_L1_MISSES] = {"simulated", "l1_misses", true},
    [FIGURE_SIMULATED_LL_MISSES] = {"simulated", "last_level_misses", true},
    [FIGURE_SIMULATED_BRANCH_MISSES] = {"simulated", "branch_misses", true},
    [FIGURE_HARDWARE_CYCLES] = {"hardware", "cycles", true},
    [FIGURE_HARDWARE_INSTRUCTIONS] = {"hardware", "instructions", true},
    [FIGURE_HARDWARE_CACHE_MISSES] = {"hardware", "cache_misses", true},
    [FIGURE_HARDWARE_BRANCH_MISSES] = {"hardware", "branch_misses", true},
    [FIGURE_DIVISIONS] = {"code", "divisions", true},
    [FIGURE_MULTIPLICATIONS] = {"code", "multiplications", true},
    [FIGURE_DIRECT_CALLS] = {"code", "direct_calls", true},
    [FIGURE_INDIRECT_CALLS] = {"code", "indirect_calls", true},
    [FIGURE_QUALITY_KEYS] = {"quality", "keys", true},
    [FIGURE_QUALITY_SLOTS] = {"quality", "slots", true},
    [FIGURE_QUALITY_OCCUPIED] = {"quality", "occupied", true},
    [FIGURE_QUALITY_EXPECTED] = {"quality", "expected", false},
    [FIGURE_QUALITY_SIGMA] = {"quality", "sigma", false},
    [FIGURE_GENERATION_MEDIAN] = {"generation_ns", "median", false},
    [FIGURE_GENERATION_P99] = {"generation_ns", "p99", false},
    [FIGURE_GENERATION_WORST] = {"generation_ns", "worst", false},
    [FIGURE_GENERATION_WORST_AT] = {"generation_ns", "worst_at", true},
    [FIGURE_THRESHOLD] = {NULL, "threshold_percent", false},
    [FIGURE_PAGE_FAULTS] = {"counters", "page_faults", true},
    [FIGURE_PEAK_RSS] = {"counters", "peak_rss", true},
    [FIGURE_NEARBY_PROBES] = {"pick", "nearby_probes", false},
    [FIGURE_WALL_RATIO] = {"wall_ratio", "estimate", false},
    [FIGURE_WALL_RATIO_LOW] = {"wall_ratio", "low", false},
    [FIGURE_WALL_RATIO_HIGH] = {"wall_ratio", "high", false},
};

const struct field series_fields[SERIES_COUNT] = {
    [SERIES_CPU_NS] = {"samples", "cpu_ns", false},
    [SERIES_WALL_NS] = {"samples", "wall_ns", false},
    [SERIES_RATIOS] = {"samples", "ratio", false},
    [SERIES_PROBE_LIMITS] = {"probe_lengths", "up_to", true},
    [SERIES_PROBE_OPERATIONS] = {"probe_lengths", "operations", true},
    [SERIES_GENERATIONS] = {"generations", "number", true},
    [SERIES_GENERATION_NS] = {"generations", "ns", true},
    [SERIES_GROWTH_GENERATIONS] = {"generations", "grew", true},
};

const struct field text_fields[TEXT_COUNT] = {
    [TEXT_DIGEST] = {NULL, "digest", false},
    [TEXT_PROBLEM] = {NULL, "problem", false},
    [TEXT_C] = {"listing", "c", false},
    [TEXT_ASSEMBLY] = {"listing", "asm", false},
    [TEXT_PICK_PLACE] = {"pick", "place", false},
    [TEXT_PICK_EXPORT] = {"pick", "export", false},
    [TEXT_PICK_FRAGILE] = {"pick", "fragile", false},
    [TEXT_FINGERPRINT] = {"code", "fingerprint", false},
    [TEXT_NO_EFFECT] = {NULL, "no_effect", false},
    [TEXT_CLOCK] = {NULL, "clock", false},
};

static void result_free(void *data)
{
    struct result *result = data;
    g_free(result->variant);
    g_free(result->why);
    g_ptr_array_unref(result->axes);
    findings_free(result->notes);
    g_array_unref(result->attribution);
    for (size_t i = 0; i < SERIES_COUNT; i++)
        g_array_unref(result->series[i]);
    for (size_t i = 0; i < TEXT_COUNT; i++)
        g_free(result->texts[i]);
    g_free(result);
}

struct result *trial_add_result(struct trial *trial, const char *variant)
{
    struct result *result = g_new0(struct result, 1);
    result->trial = trial;
    result->variant = text_new("%s", variant);
    result->axes = pairs_new();
    result->notes = findings_new();
    result->attribution = g_array_new(false, false, sizeof(struct share));
    for (size_t i = 0; i < FIGURE_COUNT; i++)
        result->figures[i] = NAN;
    for (size_t i = 0; i < SERIES_COUNT; i++)
        result->series[i] = g_array_new(false, false, sizeof(double));
    g_ptr_array_add(trial->results, result);
    return result;
}

const struct result *trial_baseline(const struct trial *trial)
{
    return trial->results->pdata[0];
}

struct result *trial_result(const struct trial *trial, const char *variant)
{
    EACH (struct result, result, trial->results)
        if (g_str_equal(result->variant, variant))
            return result;
    return NULL;
}

const struct result *trial_best(const struct trial *trial,
                                bool (*qualifies)(const struct result *result))
{
    const struct result *best = NULL;
    EACH (const struct result, result, trial->results)
        if (result->status == STATUS_OK && result_has(result, FIGURE_RATIO) &&
            (!qualifies || qualifies(result)) &&
            (!best || result->figures[FIGURE_RATIO] < best->figures[FIGURE_RATIO]))
            best = result;
    return best;
}

bool result_is_candidate(const struct result *result)
{
    return result != trial_baseline(result->trial);
}

bool result_is_faster(const struct result *result)
{
    return result->verdict == VERDICT_FASTER;
}

bool trial_only_hashes(const struct trial *trial)
{
    return g_strcmp0(trial->unit, "hash") == 0;
}

void result_stop(struct result *result, enum status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    result->texts[TEXT_PROBLEM] = text_from(format, arguments);
    va_end(arguments);
    result->status = status;
    result->verdict = VERDICT_NONE;
    for (enum figure figure = FIGURE_ROUNDS; figure <= FIGURE_RATIO_HIGH; figure++)
        result->figures[figure] = NAN;
    for (enum figure figure = FIGURE_WALL_RATIO; figure <= FIGURE_WALL_RATIO_HIGH; figure++)
        result->figures[figure] = NAN;
    for (enum series series = SERIES_CPU_NS; series <= SERIES_RATIOS; series++)
        g_array_set_size(result->series[series], 0);
}

GPtrArray *result_all_notes(const struct result *result)
{
    GPtrArray *notes = texts_new();
    EACH (const struct finding, note, result->notes->items)
        g_ptr_array_add(notes, g_strdup(note->sentence));
    if (result->why)
        sentences_add(notes, "Why: %s", result->why);
    return notes;
}

bool result_has(const struct result *result, enum figure figure)
{
    return isfinite(result->figures[figure]);
}

void series_add(struct result *result, enum series series, double value)
{
    g_array_append_vals(result->series[series], &value, 1);
}

const double *series_data(const struct result *result, enum series series)
{
    return (const double *)result->series[series]->data;
}

static void trial_free(void *data)
{
    struct trial *trial = data;
    g_free(trial->name);
    g_free(trial->workload);
    g_free(trial->title);
    g_free(trial->unit);
    g_free(trial->where);
    g_free(trial->fingerprint);
    g_ptr_array_unref(trial->picture);
    g_ptr_array_unref(trial->results);
    g_free(trial);
}

struct trial *experiment_add_trial(struct experiment *experiment)
{
    struct trial *trial = g_new0(struct trial, 1);
    trial->experiment = experiment;
    trial->picture = texts_new();
    trial->results = g_ptr_array_new_with_free_func(result_free);
    g_ptr_array_add(experiment->trials, trial);
    return trial;
}

static void experiment_free(void *data)
{
    struct experiment *experiment = data;
    g_free(experiment->study);
    g_free(experiment->question);
    findings_free(experiment->findings);
    findings_free(experiment->notes);
    g_ptr_array_unref(experiment->no_effect);
    g_ptr_array_unref(experiment->trials);
    g_free(experiment);
}

struct experiment *run_add_experiment(struct run *run)
{
    struct experiment *experiment = g_new0(struct experiment, 1);
    experiment->findings = findings_new();
    experiment->notes = findings_new();
    experiment->no_effect = texts_new();
    experiment->warnings = run->warnings;
    experiment->trials = g_ptr_array_new_with_free_func(trial_free);
    g_ptr_array_add(run->experiments, experiment);
    return experiment;
}

struct run *run_new(void)
{
    struct run *run = g_new0(struct run, 1);
    run->command = texts_new();
    run->machine = pairs_new();
    run->warnings = findings_new();
    run->experiments = g_ptr_array_new_with_free_func(experiment_free);
    return run;
}

void run_free(struct run *run)
{
    g_free(run->version);
    g_free(run->date);
    g_ptr_array_unref(run->command);
    g_ptr_array_unref(run->machine);
    findings_free(run->warnings);
    g_ptr_array_unref(run->experiments);
    g_clear_pointer(&run->profile, profile_free);
    g_free(run);
}
