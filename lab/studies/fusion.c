/* Two kinds of fusion: stages into one pass, and a lookup and a store into one operation. */
#include "lab/studies/results.h"
#include "lab/studies/study.h"
#include "life/engines/engine.h"
#include "reports/findings/studies/calls.h"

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

/* A branch predictor would learn a pass over fewer entries. */
static const struct part parts[] = {
    {"pipeline/50000", "over 50,000 entries", PIPELINE(50000), stages, .max_time = 2},
    {"pipeline/200000", "over 200,000 entries", PIPELINE(200000), stages, .max_time = 3},
    {"life", NULL, {&life_workload, {.generations = 300}}, lookups, .max_time = 4},
    {0},
};

static void conclude(struct experiment *experiment)
{
    EACH (const struct trial, trial, experiment->trials) {
        if (trial->results->len < 2)
            continue;
        const struct result *separate = trial_baseline(trial), *fused = trial->results->pdata[1];
        if (timed_result(trial, separate->variant) && timed_result(trial, fused->variant))
            FINDING_ADD(experiment->findings, fusion_gain, separate, fused);
    }
}

const struct study fusion_study = {
    .name = "fusion",
    .question = "What does it gain to do in one pass what could be done in several?",
    .parts = parts,
    .seconds = 8,
    .conclude = conclude,
};
