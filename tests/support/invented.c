#include "tests/support/invented.h"

#include "lab/measure/comparison.h"
#include "reports/statistics.h"
#include "tests/support/support.h"

struct trial *invented_trial(struct experiment *experiment, const char *workload)
{
    char title[] = "invented";
    const struct job job = {.workload = workload_named(workload), .title = title, .work = 1000};
    return trial_of_job(experiment, workload, NULL, &job);
}

struct result *invented_result(struct trial *trial, const char *variant, double ns)
{
    struct result *result = trial_add_result(trial, variant);
    for (int round = 0; round < 30; round++) {
        series_add(result, SERIES_CPU_NS, ns);
        series_add(result, SERIES_WALL_NS, ns);
    }
    result_summarise(result, trial->work, SIZE_MAX);
    result_judge(result, trial->results->pdata[0], FALSE_CALL_RATE);
    if (trial->results->len == 1)
        result->verdict = VERDICT_BASELINE;
    return result;
}
