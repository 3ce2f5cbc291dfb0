/* The classic mistakes of benchmarking, each really made, beside the careful measurement. */
#include <math.h>

#include "jit/hashes/hash.h"
#include "lab/studies/pitfalls/careless.h"
#include "lab/studies/results.h"
#include "reports/findings/studies/pitfalls.h"

/* The trials that time the same code twice all use these. */
#define SAME(name)                                    \
    {                                                 \
        name, &murmur3_hash, .hash_call = CALL_DIRECT \
    }
#define HASHES(count)                                 \
    {                                                 \
        &hash_workload,                               \
        {                                             \
            .generations = 300, .operations = (count) \
        }                                             \
    }

static const struct variant loops[] = {{"careful"}, {"result unused"}, {"constant key"}, {0}};
static const struct job_source careless_loops[] = {
    {&unused_result_workload, {.operations = 100000}},
    {&constant_key_workload, {.operations = 100000}}};
static const struct variant key_sets[] = {{"Life's keys"}, {"one key"}, {0}};
static const struct job_source one_key = {&table_workload, {.keys = KEYS_SINGLE, .mix = {1}}};
static const struct variant warmth[] = {{"warmed up"}, {"first run"}, {0}};
static const struct variant twice[] = {SAME("first"), SAME("second"), {0}};
static const struct variant offsets[ALIGNMENTS + 1] = {SAME("offset 0"), SAME("offset 16"),
                                                       SAME("offset 32"), SAME("offset 48")};
static const struct variant company[] = {{"alone"}, {"busy neighbour"}, {0}};
static const struct variant usual[] = {{"jit"}, {0}};

static const struct part parts[] = {
    {"optimiser", NULL, HASHES(100000), loops, .own_jobs = careless_loops, .max_time = 2},
    {"warm-up",
     NULL,
     {&life_workload, {.generations = 20}},
     warmth,
     .max_time = 2,
     .measure = careless_first_run},
    {"same-code", NULL, HASHES(500000), twice, .max_time = 2},
    {"single-runs", NULL, HASHES(500000), twice, .max_time = 2, .measure = careless_interleaved},
    {"sequential", NULL, HASHES(500000), twice, .max_time = 2, .measure = careless_sequential},
    {"alignment", NULL, HASHES(500000), offsets, .max_time = 2, .measure = careless_offsets},
    {"one-key",
     NULL,
     {&table_workload, {.generations = 1000, .mix = {1}}},
     key_sets,
     .own_jobs = &one_key,
     .max_time = 2},
    /* A run must outlast the scheduler's time slice. */
    {"neighbour", NULL, HASHES(30000000), company, .max_time = 2, .measure = careless_neighbour},
    {"tail", NULL, {&life_workload, {.generations = 300}}, usual, .max_time = 1, .tails = true},
    {0},
};

static const struct result *timed(const struct experiment *experiment, const char *trial,
                                  const char *variant)
{
    return timed_result(trial_named(experiment, trial), variant);
}

static void conclude_mistake(struct experiment *experiment, enum mistake mistake)
{
    static const struct {
        const char *trial, *careless, *careful;
    } NAMES[MISTAKE_COUNT] = {
        [MISTAKE_DEAD_CODE] = {"optimiser", "result unused", "careful"},
        [MISTAKE_FOLDING] = {"optimiser", "constant key", "careful"},
        [MISTAKE_NO_WARM_UP] = {"warm-up", "first run", "warmed up"},
        [MISTAKE_ONE_KEY] = {"one-key", "one key", "Life's keys"},
    };
    const char *trial = NAMES[mistake].trial;
    const struct result *careless = timed(experiment, trial, NAMES[mistake].careless),
                        *careful = timed(experiment, trial, NAMES[mistake].careful);
    if (careless && careful)
        FINDING_ADD(experiment->findings, pitfall_mistake, mistake, careless, careful);
}

static void conclude_one_sample(struct experiment *experiment)
{
    const struct result *again = timed(experiment, "single-runs", "second");
    const guint pairs = again ? again->series[SERIES_RATIOS]->len : 0;
    if (pairs == 0)
        return;
    const double *ratios = series_data(again, SERIES_RATIOS);
    guint misleading = 0;
    for (guint i = 0; i < pairs; i++)
        misleading += fabs(log(ratios[i])) > log(negligible_ratio(again));
    FINDING_ADD(experiment->findings, pitfall_one_sample, .result = again,
                .lowest = quantile(ratios, pairs, 0), .highest = quantile(ratios, pairs, 1),
                .misleading = misleading, .pairs = pairs);
}

static void conclude_sequential(struct experiment *experiment)
{
    const struct result *careless = timed(experiment, "sequential", "second"),
                        *careful = timed(experiment, "single-runs", "second");
    if (careless && careful)
        FINDING_ADD(experiment->findings, pitfall_sequential, careless, careful);
}

static void conclude_alignment(struct experiment *experiment)
{
    g_autoptr(GPtrArray) copies = timed_results(trial_named(experiment, "alignment"));
    const struct result *careful = timed(experiment, "same-code", "second");
    if (copies->len < 2 || !careful)
        return;
    const struct result *best = copies->pdata[0], *worst = copies->pdata[copies->len - 1];
    FINDING_ADD(experiment->findings, pitfall_alignment, best, worst, careful,
                clear_ratio(worst, best));
}

static void conclude_neighbour(struct experiment *experiment)
{
    const struct result *alone = timed(experiment, "neighbour", "alone"),
                        *beside = timed(experiment, "neighbour", "busy neighbour");
    if (alone && beside)
        FINDING_ADD(experiment->findings, pitfall_neighbour, alone, beside);
}

static void conclude_tail(struct experiment *experiment)
{
    g_autoptr(GPtrArray) results = timed_results(trial_named(experiment, "tail"));
    const struct result *result = results->len > 0 ? results->pdata[0] : NULL;
    const double mean = figure_of(result, FIGURE_NS_PER_UNIT),
                 worst = figure_of(result, FIGURE_GENERATION_WORST);
    if (isfinite(worst / mean))
        FINDING_ADD(experiment->findings, pitfall_tail, result);
}

/* These trials are wrong on purpose, so notes that seek a cause or give advice would mislead. */
static void drop_notes(const struct experiment *experiment)
{
    static const char *const staged[] = {"optimiser", "warm-up", "sequential", "alignment"};
    for (size_t i = 0; i < G_N_ELEMENTS(staged); i++) {
        const struct trial *trial = trial_named(experiment, staged[i]);
        for (guint j = 0; trial && j < trial->results->len; j++)
            findings_clear(((struct result *)trial->results->pdata[j])->notes);
    }
}

static void conclude(struct experiment *experiment)
{
    drop_notes(experiment);
    conclude_mistake(experiment, MISTAKE_DEAD_CODE);
    conclude_mistake(experiment, MISTAKE_FOLDING);
    conclude_mistake(experiment, MISTAKE_NO_WARM_UP);
    conclude_one_sample(experiment);
    conclude_sequential(experiment);
    conclude_alignment(experiment);
    conclude_mistake(experiment, MISTAKE_ONE_KEY);
    conclude_neighbour(experiment);
    conclude_tail(experiment);
}

const struct study pitfalls_study = {
    .name = "pitfalls",
    .question = "How wrong is a careless measurement?",
    .parts = parts,
    .seconds = 10,
    .conclude = conclude,
};
