/* The classic mistakes of benchmarking, each really made, beside the careful measurement. */
#include <math.h>

#include "jit/hashes/hash.h"
#include "lab/studies/pitfalls/careless.h"
#include "lab/studies/results.h"
#include "reports/finding.h"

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

/* The pitfalls whose careless number is simply a candidate's time. */
static const struct mistake {
    const char *name, *trial, *careless, *careful;
    const char *carelessly, *carefully;
} DEAD_CODE = {"Dead-code elimination",
               "optimiser",
               "result unused",
               "careful",
               "when nothing uses the result",
               "when the results are summed"},
  FOLDING = {"Constant folding",
             "optimiser",
             "constant key",
             "careful",
             "when the key is a constant",
             "when keys come from memory"},
  NO_WARM_UP = {"No warm-up",     "warm-up", "first run", "warmed up", "in a process's first run",
                "after a warm-up"},
  ONE_KEY = {"One repeated key",          "one-key",       "one key", "Life's keys",
             "when one key is looked up", "on Life's keys"};

/* A small part of a cycle. Below it only the clock was timed, and a ratio means nothing. */
static const double NO_WORK_NS = 0.01;

static void conclude_mistake(struct experiment *experiment, const struct mistake *mistake)
{
    const struct result *careless = timed(experiment, mistake->trial, mistake->careless),
                        *careful = timed(experiment, mistake->trial, mistake->careful);
    if (!careless || !careful)
        return;
    const char *unit = trial_named(experiment, mistake->trial)->unit;
    const struct words truth = words_time(careful->figures[FIGURE_NS_PER_UNIT]);
    if (careless->figures[FIGURE_NS_PER_UNIT] < NO_WORK_NS)
        finding_add_sentence(experiment, "%s: no measurable time per %s %s, %s %s.", mistake->name,
                             unit, mistake->carelessly, truth.text, mistake->carefully);
    else
        finding_add_sentence(experiment, "%s: %s per %s %s, %s %s. The careless one looks %s.",
                             mistake->name, words_time(careless->figures[FIGURE_NS_PER_UNIT]).text,
                             unit, mistake->carelessly, truth.text, mistake->carefully,
                             words_outcome(careless).text);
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
    finding_add_sentence(
        experiment,
        "One sample: one run each of the same code gives a ratio anywhere from %.2f to "
        "%.2f, and %u of %u such pairs are over %g%% apart. Their median is %s.",
        quantile(ratios, pairs, 0), quantile(ratios, pairs, 1), misleading, pairs,
        100 * (negligible_ratio(again) - 1), words_ratio(again).text);
}

static void conclude_sequential(struct experiment *experiment)
{
    const struct result *careless = timed(experiment, "sequential", "second"),
                        *careful = timed(experiment, "single-runs", "second");
    if (careless && careful)
        finding_add_sentence(
            experiment,
            "Sequential against interleaved: the same code against itself gives %s, %s, "
            "when one follows the other, and %s, %s, when they take turns.",
            words_ratio(careless).text, words_outcome(careless).text, words_ratio(careful).text,
            words_outcome(careful).text);
}

static void conclude_alignment(struct experiment *experiment)
{
    g_autoptr(GPtrArray) copies = timed_results(trial_named(experiment, "alignment"));
    const struct result *careful = timed(experiment, "same-code", "second");
    if (copies->len < 2 || !careful)
        return;
    const struct result *best = copies->pdata[0], *worst = copies->pdata[copies->len - 1];
    finding_add_sentence(
        experiment,
        "Code alignment: the same instructions are %s at %s than at %s. Averaged over "
        "all four offsets, two builds give %s, %s.",
        clearly_faster(best, worst) ? words_change(time_ratio(worst, best)).text
                                    : "not clearly slower",
        worst->variant, best->variant, words_ratio(careful).text, words_outcome(careful).text);
}

static void conclude_neighbour(struct experiment *experiment)
{
    const struct result *alone = timed(experiment, "neighbour", "alone"),
                        *beside = timed(experiment, "neighbour", "busy neighbour");
    if (alone && beside)
        finding_add_sentence(
            experiment,
            "Wall against CPU time: a busy neighbour on the same core takes the wall "
            "time from %s to %s, and the CPU time from %s to %s.",
            words_time(alone->figures[FIGURE_WALL_MEDIAN]).text,
            words_time(beside->figures[FIGURE_WALL_MEDIAN]).text,
            words_time(alone->figures[FIGURE_CPU_MEDIAN]).text,
            words_time(beside->figures[FIGURE_CPU_MEDIAN]).text);
}

static void conclude_tail(struct experiment *experiment)
{
    g_autoptr(GPtrArray) results = timed_results(trial_named(experiment, "tail"));
    const struct result *result = results->len > 0 ? results->pdata[0] : NULL;
    const double mean = figure_of(result, FIGURE_NS_PER_UNIT),
                 worst = figure_of(result, FIGURE_GENERATION_WORST);
    if (isfinite(worst / mean))
        finding_add_sentence(experiment,
                             "A mean that hides a tail: the mean generation takes %s, the 99th "
                             "percentile %s and the worst %s, %s times the mean.",
                             words_time(mean).text,
                             words_time(figure_of(result, FIGURE_GENERATION_P99)).text,
                             words_time(worst).text, words_number(worst / mean).text);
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
    conclude_mistake(experiment, &DEAD_CODE);
    conclude_mistake(experiment, &FOLDING);
    conclude_mistake(experiment, &NO_WARM_UP);
    conclude_one_sample(experiment);
    conclude_sequential(experiment);
    conclude_alignment(experiment);
    conclude_mistake(experiment, &ONE_KEY);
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
