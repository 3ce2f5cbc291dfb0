/* A generic table's `memcmp`, against equality that is generated for the key, as keys get wider. */
#include "lab/studies/results.h"
#include "lab/studies/study.h"
#include "reports/findings/studies/calls.h"

static const struct variant variants[] = {
    {"memcmp through a pointer", .eq = EQ_BYTES, .eq_call = CALL_POINTER},
    {"generated and inlined", .eq = EQ_FIELDS, .eq_call = CALL_INLINE},
    {0},
};

#define TABLE(type, bytes)                                                                \
    {                                                                                     \
        "table/" type, "in the table kernel, on keys of " bytes " bytes",                 \
            {&table_workload, {.keys = KEYS_RANDOM, .size = 4000, .operations = 100000}}, \
            variants, .key_type = (type), .max_time = 1                                   \
    }
#define LIFE(type, bytes)                                                                       \
    {                                                                                           \
        "life/" type, "in Life, on keys of " bytes " bytes",                                    \
            {&life_workload, {.generations = 200}}, variants, .key_type = (type), .max_time = 2 \
    }

static const struct part parts[] = {
    TABLE("u32+u32", "8"),
    TABLE("u64+u64", "16"),
    TABLE("bytes64", "64"),
    TABLE("bytes256", "256"),
    LIFE("u32+u32", "8"),
    LIFE("u64+u64", "16"),
    {0},
};

static const struct result *inlined_in(const struct experiment *experiment, const char *trial)
{
    return timed_result(trial_named(experiment, trial), variants[1].name);
}

static void conclude(struct experiment *experiment)
{
    const struct result *narrow = inlined_in(experiment, "table/u32+u32"),
                        *wide = inlined_in(experiment, "table/u64+u64"),
                        *wider = inlined_in(experiment, "table/bytes64"),
                        *widest = inlined_in(experiment, "table/bytes256"),
                        *narrow_life = inlined_in(experiment, "life/u32+u32"),
                        *wide_life = inlined_in(experiment, "life/u64+u64");
    if (narrow || wide || wider || widest)
        FINDING_ADD(experiment->findings, equality_in_kernel, narrow, wide, wider, widest);
    if (narrow_life || wide_life)
        FINDING_ADD(experiment->findings, equality_in_life, .bytes_8 = narrow_life,
                    .bytes_16 = wide_life, .kernel_8 = narrow, .kernel_16 = wide);
}

const struct study equality_study = {
    .name = "equality",
    .question = "What does generated equality gain over memcmp, as keys get wider?",
    .parts = parts,
    .seconds = 14,
    .conclude = conclude,
};
