/* Each of the three calls made direct and then inline, alone and together. */
#include <math.h>

#include "lab/studies/results.h"
#include "lab/studies/study.h"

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
static double conclude_call(struct experiment *experiment, const char *call, const char *subject)
{
    const struct trial *kernel = trial_named(experiment, "table"),
                       *life = trial_named(experiment, "life");
    const struct words inlined = words_printf("%s inline", call),
                       direct = words_printf("%s direct", call);
    const struct result *alone = timed_result(kernel, inlined.text),
                        *whole = timed_result(life, inlined.text);
    if (alone || whole)
        finding_add_sentence(experiment, "Inlining %s is %s in the kernel and %s in Life: %s.",
                             subject, words_outcome(alone).text, words_outcome(whole).text,
                             words_transfer_between(alone, whole).text);
    if (timed_result(life, direct.text))
        finding_add_detail(experiment, "Making %s direct, not through a pointer, is %s in Life.",
                           subject, words_outcome(timed_result(life, direct.text)).text);
    return figure_of(whole, FIGURE_RATIO);
}

static void conclude(struct experiment *experiment)
{
    const double together = conclude_call(experiment, "all", "all three calls");
    double apart = conclude_call(experiment, "hash", "the hash");
    apart *= conclude_call(experiment, "equality", "equality");
    apart *= conclude_call(experiment, "operations", "the operations");
    if (isfinite(together * apart))
        finding_add_detail(
            experiment,
            "In Life the three separate estimates multiply to %s; together they measure "
            "%s.",
            words_change(apart).text, words_change(together).text);
}

const struct study inlining_study = {
    .name = "inlining",
    .question = "Which call is worth inlining: the hash, equality or the table's operations?",
    .parts = parts,
    .seconds = 23,
    .conclude = conclude,
};
