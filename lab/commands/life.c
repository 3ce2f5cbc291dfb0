#include "lab/command.h"
#include "lab/experiment.h"
#include "lab/life_progress.h"
#include "lab/options/memory.h"
#include "lab/options/output.h"
#include "lab/options/record.h"
#include "lab/options/save.h"
#include "lab/options/shard.h"
#include "reports/findings/findings.h"

static bool run(struct session *session, GError **error)
{
    const struct arguments *arguments = session->arguments;
    g_autoptr(Run) results = session_new_run(session);
    struct experiment *experiment = run_add_experiment(results);
    g_auto(Plan) plan = {0};
    if (!save_check(arguments, error) || !output_check(session, error) ||
        !plan_make(&plan, session, arguments, (const char *[]){"life", NULL}, experiment, error) ||
        !record_from_flags(session, plan.jobs->pdata[0], error) ||
        !plan_measure(&plan, session, experiment, error))
        return false;
    findings_add(experiment);

    /* Neither the report nor the pattern is lost because the other could not be written. */
    const struct trial *trial = experiment->trials->pdata[0];
    const bool presented = output_present(session, results, error);
    life_suggest_engine(arguments, trial);
    return save_result(arguments, plan.jobs->pdata[0], trial, presented ? error : NULL) &&
           presented;
}

const struct command life_command = {
    .name = "life",
    .summary = "time variants in the full simulation",
    .topic = TOPIC_MEASURE,
    .description = "Times variants in the Game of Life, after checking each against a reference.",
    .examples =
        (const char *const[]){
            "lab life --gens=1000", "lab life --spec=jit --hash=mod,xxh3 --index=fib,low",
            "lab life --pattern=soup:256 --gens=30 --rule=B36/S23 --once",
            "lab life --pattern=gosper-gun --gens=300 --spec=jit --once --save=gun.rle", NULL},
    .groups = (const struct flag_group *const[]){&pattern_flags, &save_flags, &record_flags,
                                                 &axis_flags, &method_flags, &memory_flags,
                                                 &seed_flags, &output_flags, &shard_flags, NULL},
    .generates_code = true,
    .run = run,
};
