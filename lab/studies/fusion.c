/* Two kinds of fusion: stages into one pass, and a lookup and a store into one operation. */
#include "lab/studies/results.h"
#include "lab/studies/study.h"
#include "life/engines/engine.h"

static const struct variant stages[] = {
    {"staged", .settings = &(const struct workload_settings){.stages = STAGES_STAGED}},
    {"fused", .settings = &(const struct workload_settings){.stages = STAGES_FUSED}},
    {0}};
static const struct variant lookups[] = {
    {"counts", .settings = &(const struct workload_settings){.engine = &counts_engine}},
    {"upsert", .settings = &(const struct workload_settings){.engine = &upsert_engine}},
    {0}};

#define PIPELINE(entries)                          \
    {                                              \
        &pipeline_workload,                        \
        {                                          \
            .keys = KEYS_RANDOM, .size = (entries) \
        }                                          \
    }

static const struct part parts[] = {
    {"pipeline/1000", "over 1,000 entries", PIPELINE(1000), stages, .max_time = 2},
    {"pipeline/100000", "over 100,000 entries", PIPELINE(100000), stages, .max_time = 3},
    {"life", NULL, {&life_workload, {.generations = 300}}, lookups, .max_time = 4},
    {0},
};

static void conclude_pair(struct experiment *experiment, const char *name, const char *change)
{
    const struct trial *trial = trial_named(experiment, name);
    const struct result *before =
        trial ? timed_result(trial, trial_baseline(trial)->variant) : NULL;
    const struct result *after =
        before && trial->results->len > 1 ? trial->results->pdata[1] : NULL;
    if (after && timed_result(trial, after->variant))
        finding_add_sentence(experiment,
                             "%s is %s %s, with %s hashes against %s and a peak of %s against "
                             "%s.",
                             change, words_outcome(after).text, trial->where,
                             words_about(after->figures[FIGURE_HASH_CALLS]).text,
                             words_about(before->figures[FIGURE_HASH_CALLS]).text,
                             words_bytes(after->figures[FIGURE_TABLE_BYTES]).text,
                             words_bytes(before->figures[FIGURE_TABLE_BYTES]).text);
}

static void conclude(struct experiment *experiment)
{
    conclude_pair(experiment, "pipeline/1000", "One pass in place of three");
    conclude_pair(experiment, "pipeline/100000", "One pass in place of three");
    conclude_pair(experiment, "life", "One lookup in place of a get and a put");
}

const struct study fusion_study = {
    .name = "fusion",
    .question = "What does it gain to do in one pass what could be done in several?",
    .parts = parts,
    .seconds = 6,
    .conclude = conclude,
};
