/* A variant against itself and against planted slowdowns, and what that says of the machine. */
#include "lab/studies/study.h"

#include <math.h>

#include "lab/studies/results.h"

static void conclude_twin(struct experiment *experiment, const struct result *twin)
{
    const guint rounds = twin->series[SERIES_RATIOS]->len;
    if (rounds == 0)
        return;
    g_autofree double *strays = g_new(double, rounds);
    for (guint i = 0; i < rounds; i++)
        strays[i] = fabs(log(series_data(twin, SERIES_RATIOS)[i]));
    const bool false_call = verdict_differs(twin->verdict);
    finding_add_sentence(
        experiment,
        "Against itself the variant measures %s: %s%s. A single round is typically "
        "%.1f%% off.",
        words_ratio(twin).text, words_outcome(twin).text, false_call ? ", a false call" : "",
        100 * expm1(quantile(strays, rounds, 0.5)));
}

void noise_conclude(struct experiment *experiment, const double *percents)
{
    const GPtrArray *results = ((const struct trial *)experiment->trials->pdata[0])->results;
    const struct result *twin = results->pdata[NOISE_TWIN];
    conclude_twin(experiment, twin);

    /* A slowdown that was found beneath one that was missed is luck. */
    guint least = results->len;
    while (least > NOISE_FIRST_PLANTED &&
           ((const struct result *)results->pdata[least - 1])->verdict == VERDICT_SLOWER)
        least--;
    const double threshold = 100 * (negligible_ratio(twin) - 1);
    if (verdict_differs(twin->verdict))
        finding_add_sentence(
            experiment, "No resolution can be given, since equal code was called different; stop "
                        "other work and run this again.");
    else if (least == results->len)
        finding_add_sentence(
            experiment,
            "This run did not resolve even a %g%% slowdown; allow more rounds, stop "
            "other work, or plant a larger one.",
            percents[least - 1 - NOISE_FIRST_PLANTED]);
    else
        finding_add_sentence(
            experiment,
            "The smallest planted slowdown that this machine resolves is %g%%, measured "
            "as %s in %s rounds. Anything that measures under %g%% is never called.",
            percents[least - NOISE_FIRST_PLANTED], words_ratio(results->pdata[least]).text,
            words_count(figure_of(results->pdata[least], FIGURE_ROUNDS)).text, threshold);
}
