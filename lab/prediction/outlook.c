/* What `replay`, `compare` and `pick` say of the program whose trace they played. */
#include <math.h>

#include "lab/prediction/prediction.h"
#include "reports/findings/predictions.h"
#include "reports/findings/ranking.h"

static bool saves_time(const struct result *result)
{
    return result->figures[FIGURE_PREDICTED_RATIO] < 1;
}

/* The winner of a search if it saves time, or else the one that saves most; or NULL. */
static const struct result *best_of(const struct trial *replay)
{
    EACH (const struct result, result, replay->results)
        if (saves_time(result) && ranking_is_winner(result))
            return result;
    return trial_best(replay, saves_time);
}

static void add_findings(struct experiment *experiment, const struct recorded_site *recorded,
                         const struct trial *replay)
{
    FINDING_ADD(experiment->findings, site_share, recorded->site->share, recorded->program_ns);
    const struct result *best = best_of(replay);
    if (!best)
        return;
    const double saving = 1 - best->figures[FIGURE_PREDICTED_RATIO];
    FINDING_ADD(experiment->findings, predicted_saving, best, saving,
                saving * recorded->program_ns);
}

void prediction_add(struct experiment *experiment, const struct trace *trace)
{
    if (!trace || !trace->site || isnan(trace->site->share))
        return;
    const struct recorded_site recorded = {.site = trace->site, .program_ns = trace->program_ns};
    EACH (struct trial, trial, experiment->trials) {
        const char *baseline = pairs_value(trial_baseline(trial)->axes, "table");
        if (!g_str_equal(trial->workload, replay_workload.name) ||
            g_strcmp0(baseline, trace->site->library) != 0)
            continue;
        prediction_record(&recorded, trial);
        add_findings(experiment, &recorded, trial);
    }
}
