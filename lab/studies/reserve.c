/* Tables that grow, against tables that start large enough and tables that start far too large. */
#include "lab/studies/results.h"
#include "lab/studies/study.h"

static const struct variant variants[] = {
    {"growing", .reserve = 0},
    {"right size", .reserve = 1024}, /* the least room in which neither table grows */
    {"too much", .reserve = 16384},
    {0},
};

static const struct part parts[] = {
    {"life", NULL, {&life_workload, {.generations = 300}}, variants, .max_time = 5, .tails = true},
    {0},
};

static struct words words_worst(const struct result *result)
{
    if (!result_has(result, FIGURE_GENERATION_WORST))
        return (struct words){""};
    return words_printf("; worst generation: %s",
                        words_time(result->figures[FIGURE_GENERATION_WORST]).text);
}

static void conclude_variant(struct experiment *experiment, const char *variant,
                             const char *subject)
{
    const struct result *result = timed_result(trial_named(experiment, "life"), variant);
    if (!result)
        return;
    const struct words time = words_time(result->figures[FIGURE_CPU_MEDIAN]);
    finding_add_sentence(experiment, "%s %s, moves %s and holds %s%s.", subject,
                         result->verdict == VERDICT_BASELINE
                             ? words_printf("takes %s", time.text).text
                             : words_printf("is %s", words_outcome(result).text).text,
                         words_bytes(result->figures[FIGURE_BYTES_MOVED]).text,
                         words_bytes(result->figures[FIGURE_TABLE_BYTES]).text,
                         words_worst(result).text);
}

static void conclude(struct experiment *experiment)
{
    conclude_variant(experiment, "growing", "Growing on demand");
    conclude_variant(experiment, "right size", "Reserving the right size");
    conclude_variant(experiment, "too much", "Reserving far too much");
}

const struct study reserve_study = {
    .name = "reserve",
    .question = "Is it better to let a table grow or to reserve room, and what if it is too much?",
    .parts = parts,
    .seconds = 7,
    .conclude = conclude,
};
