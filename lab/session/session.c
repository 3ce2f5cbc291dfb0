/* The steps that commands share. */
#include "lab/explain/explain.h"
#include "lab/measure/machine.h"
#include "lab/prediction/prediction.h"
#include "lab/session/command.h"
#include "lab/studies/study.h"
#include "reports/findings/findings.h"
#include "workloads/quality.h"

struct run *session_new_run(const struct session *session)
{
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    struct run *run = run_new();
    run->version = g_strdup(LAB_VERSION);
    run->date = g_date_time_format(now, "%FT%TZ");
    run->seed = session->options.seed;
    run->shard = session->options.request.shard.index;
    run->shards = session->options.request.shard.count;
    sentences_add(run->command, "lab");
    for (char **word = session->argv + 1; *word; word++)
        sentences_add(run->command, "%s", *word);
    machine_describe(run);
    return run;
}

bool session_present(struct session *session, const struct run *run, GError **error)
{
    progress_clear(&session->workspace.progress);
    const struct findings *doubts = session->options.request.sources.warnings;
    if (doubts)
        findings_merge(run->warnings, doubts);
    return output_write(&session->options.output, run, &session->exit_code, error);
}

struct experiment *session_measure(const struct session *session, const struct plan *plan,
                                   struct run *run, GError **error)
{
    struct experiment *experiment = plan_measure(plan, run, error);
    if (!experiment || !explain_by_instructions(plan, experiment, error))
        return NULL;
    EACH (const struct comparison, comparison, plan->comparisons)
        if (session->options.asks_why && !explain_by_axes(comparison, error))
            return NULL;
    if (plan->study) {
        explanations_add(experiment);
        study_conclude(experiment);
    } else {
        conclusions_add(experiment);
    }
    return experiment;
}

bool session_compare(struct session *session, enum default_spec spec,
                     const struct workload *const *chosen, GError **error)
{
    g_autoptr(Run) run = session_new_run(session);
    if (chosen[0] == &quality_workload) /* the warnings are about times, and it has none */
        findings_clear(run->warnings);
    g_autoptr(Plan) plan =
        plan_from_request(&session->options.request, spec, chosen, &session->workspace, error);
    if (!plan || !session_measure(session, plan, run, error))
        return false;
    prediction_add(run->experiments->pdata[0], session->options.request.trace_start);
    return session_present(session, run, error);
}

const struct workload **session_workloads(const struct session *session, const char *flag,
                                          const char *usual, catalogue *choices, GError **error)
{
    g_auto(GStrv) names = arguments_names(session->arguments, flag, usual, choices, error);
    if (!names)
        return NULL;
    g_autofree const struct workload **chosen =
        g_new0(const struct workload *, g_strv_length(names) + 1);
    for (size_t i = 0; names[i]; i++) {
        chosen[i] = workload_named(names[i]);
        if (g_strv_contains((const char *const *)names + i + 1, names[i])) {
            g_set_error(error, LAB_ERROR, EXIT_USAGE,
                        "the workload '%s' is given twice; give each once", names[i]);
            return NULL;
        }
    }
    return g_steal_pointer(&chosen);
}
