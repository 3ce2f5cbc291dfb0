#include "lab/measure/instructions/instructions.h"
#include "lab/explain/explain.h"
#include "reports/findings/findings.h"

/* Simulation is tens of times slower than a run, so this much run time costs a few seconds. */
static const double AFFORDABLE_NS = 80e6, STUDY_AFFORDABLE_NS = 400e6, START_UP_NS = 10e6;

static bool count_unexplained(const struct comparison *comparison,
                              const struct experiment *experiment, GError **error)
{
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    double left = experiment->study ? STUDY_AFFORDABLE_NS : AFFORDABLE_NS;
    EACH (struct subject, subject, comparison->subjects) {
        const bool is_baseline = subject == comparison->subjects->pdata[0];
        const double cost = START_UP_NS + subject->result->figures[FIGURE_CPU_MEDIAN];
        if (is_baseline || (cost <= left && explanation_is_missing(experiment, comparison->trial,
                                                                   subject->result))) {
            g_ptr_array_add(chosen, subject);
            left -= cost;
        }
    }
    struct comparison part = *comparison;
    part.subjects = chosen;
    return chosen->len < 2 || callgrind_measure(&part, experiment->study, error);
}

bool explain_by_instructions(const struct plan *plan, const struct experiment *experiment,
                             GError **error)
{
    if (plan->max_time > 0 || callgrind_obstacle())
        return true;
    EACH (const struct comparison, comparison, plan->comparisons)
        if (comparison->measure == comparison_run && !comparison->method.instructions &&
            !count_unexplained(comparison, experiment, error))
            return false;
    return true;
}
