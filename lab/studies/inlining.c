/* Each of the three calls made direct and then inline, alone and together. */
#include <math.h>

#include "lab/studies/reading.h"
#include "lab/studies/study.h"

#define ALL(call) "--hash-call=" call " --eq-call=" call " --ops-call=" call

static const struct entrant entrants[] = {
    {"all pointer", "", NULL},
    {"hash direct", "--hash-call=direct", NULL},
    {"hash inline", "--hash-call=inline", NULL},
    {"equality direct", "--eq-call=direct", NULL},
    {"equality inline", "--eq-call=inline", NULL},
    {"operations direct", "--ops-call=direct", NULL},
    {"operations inline", "--ops-call=inline", NULL},
    {"all direct", ALL("direct"), NULL},
    {"all inline", ALL("inline"), NULL},
    {0},
};

static const struct part parts[] = {
    {"table", NULL, &table_workload, ALL("pointer") " --gens=300 --ops=100000", entrants,
     .max_time = 4},
    {"life", NULL, &life_workload, ALL("pointer") " --gens=200", entrants, .max_time = 9},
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
        sentences_add(experiment->findings,
                      "Inlining %s is %s in the table kernel and %s in Life: %s. Calling "
                      "directly, not through a pointer, is %s in Life.",
                      subject, words_outcome(alone).text, words_outcome(whole).text,
                      words_fate(alone, whole).text,
                      words_outcome(timed_result(life, direct.text)).text);
    return figure_of(whole, FIGURE_RATIO);
}

static void conclude(struct experiment *experiment)
{
    const double together = conclude_call(experiment, "all", "all three calls");
    double apart = conclude_call(experiment, "hash", "the hash alone");
    apart *= conclude_call(experiment, "equality", "equality alone");
    apart *= conclude_call(experiment, "operations", "the table's operations alone");
    if (isfinite(together * apart))
        sentences_add(experiment->findings,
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
