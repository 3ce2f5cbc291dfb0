/* A variant against itself and against planted slowdowns, and what that says of the machine. */
#include "lab/studies/study.h"

#include <math.h>

#include "lab/studies/results.h"
#include "reports/findings/studies/study.h"

static void conclude_twin(struct experiment *experiment, const struct result *twin)
{
    const guint rounds = twin->series[SERIES_RATIOS]->len;
    if (rounds == 0)
        return;
    g_autofree double *strays = g_new(double, rounds);
    for (guint i = 0; i < rounds; i++)
        strays[i] = fabs(log(series_data(twin, SERIES_RATIOS)[i]));
    FINDING_ADD(experiment->findings, noise_of_twin, twin, expm1(quantile(strays, rounds, 0.5)));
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
    if (verdict_differs(twin->verdict))
        finding_add(experiment->findings, &noise_false_call, NULL);
    else if (least == results->len)
        FINDING_ADD(experiment->findings, noise_unresolved,
                    percents[least - 1 - NOISE_FIRST_PLANTED]);
    else
        FINDING_ADD(experiment->findings, noise_resolution, percents[least - NOISE_FIRST_PLANTED],
                    results->pdata[least]);
}
