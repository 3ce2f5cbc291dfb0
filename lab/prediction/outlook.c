/* What `replay`, `compare` and `pick` say of the program whose trace they played. */
#include <math.h>

#include "lab/prediction/prediction.h"
#include "reports/findings/findings.h"

/* The winner of a search if it saves time, or else the one that saves most; or NULL. */
static const struct result *best_of(const struct trial *replay)
{
    const struct result *best = NULL;
    EACH (const struct result, result, replay->results) {
        const double predicted = result->figures[FIGURE_PREDICTED_RATIO];
        if (predicted < 1 && g_strcmp0(result->texts[TEXT_PICK_PLACE], "winner") == 0)
            return result;
        if (predicted < (best ? best->figures[FIGURE_PREDICTED_RATIO] : 1))
            best = result;
    }
    return best;
}

static void add_findings(struct experiment *experiment, const struct recorded_site *recorded,
                         const struct trial *replay)
{
    const double whole = recorded->program_ns;
    const struct result *best = best_of(replay);
    finding_add_sentence(experiment, "These maps take about %s of the program's %s.",
                         words_percent(recorded->site->share).text, words_time(whole).text);
    if (best)
        finding_add_sentence(
            experiment, "With %s it would save about %s ms, or %s of the run.", best->variant,
            words_number(whole * (1 - best->figures[FIGURE_PREDICTED_RATIO]) / 1e6).text,
            words_percent(1 - best->figures[FIGURE_PREDICTED_RATIO]).text);
}

void prediction_add(struct experiment *experiment, const struct trace *trace)
{
    if (!trace || !trace->site || isnan(trace->site->share))
        return;
    const struct recorded_site recorded = {trace->site, trace->program_ns};
    EACH (struct trial, trial, experiment->trials) {
        const char *baseline = pairs_value(trial_baseline(trial)->axes, "table");
        if (!g_str_equal(trial->workload, replay_workload.name) ||
            g_strcmp0(baseline, trace->site->library) != 0)
            continue;
        prediction_record(&recorded, trial);
        add_findings(experiment, &recorded, trial);
    }
}
