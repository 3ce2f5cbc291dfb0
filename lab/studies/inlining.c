/* Each of the three calls made direct and then inline, alone and together. */
#include <math.h>

#include "lab/studies/results.h"
#include "lab/studies/study.h"
#include "reports/findings/studies/calls.h"

#define CALLS(name, hash, equality, operations)                                                   \
    {                                                                                             \
        name, .hash_call = CALL_##hash, .eq_call = CALL_##equality, .ops_call = CALL_##operations \
    }

static const struct variant variants[] = {
    CALLS("all pointer", POINTER, POINTER, POINTER),
    CALLS("hash direct", DIRECT, POINTER, POINTER),
    CALLS("hash inline", INLINE, POINTER, POINTER),
    CALLS("equality direct", POINTER, DIRECT, POINTER),
    CALLS("equality inline", POINTER, INLINE, POINTER),
    CALLS("operations direct", POINTER, POINTER, DIRECT),
    CALLS("operations inline", POINTER, POINTER, INLINE),
    CALLS("all direct", DIRECT, DIRECT, DIRECT),
    CALLS("all inline", INLINE, INLINE, INLINE),
    {0},
};

static const struct part parts[] = {
    {"table",
     NULL,
     {&table_workload, {.generations = 300, .operations = 100000}},
     variants,
     .max_time = 4},
    {"life", NULL, {&life_workload, {.generations = 200}}, variants, .max_time = 9},
    {0},
};

/* Returns the ratio of the inline form in Life. */
static double conclude_call(struct experiment *experiment, enum studied_call call)
{
    const struct trial *kernel = trial_named(experiment, "table"),
                       *life = trial_named(experiment, "life");
    const struct words inlined = words_printf("%s inline", studied_call_names[call]),
                       direct = words_printf("%s direct", studied_call_names[call]);
    const struct result *alone = timed_result(kernel, inlined.text),
                        *whole = timed_result(life, inlined.text);
    if (alone || whole)
        FINDING_ADD(experiment->findings, inlining_call, call, alone, whole);
    if (timed_result(life, direct.text))
        FINDING_ADD(experiment->findings, inlining_direct_call, call,
                    timed_result(life, direct.text))
            ->is_detail = true;
    return figure_of(whole, FIGURE_RATIO);
}

static void conclude(struct experiment *experiment)
{
    const double together = conclude_call(experiment, STUDIED_ALL);
    double apart = conclude_call(experiment, STUDIED_HASH);
    apart *= conclude_call(experiment, STUDIED_EQUALITY);
    apart *= conclude_call(experiment, STUDIED_OPERATIONS);
    if (isfinite(together * apart))
        FINDING_ADD(experiment->findings, inlining_product, apart, together)->is_detail = true;
}

const struct study inlining_study = {
    .name = "inlining",
    .question = "Which call is worth inlining: the hash, equality or the table's operations?",
    .parts = parts,
    .seconds = 23,
    .conclude = conclude,
};
