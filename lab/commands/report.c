#include "lab/files/files.h"
#include "lab/session/command.h"
#include "lab/studies/study.h"
#include "reports/findings/findings.h"
#include "reports/saved/saved.h"

static const struct flag_group flags = {
    "Merging",
    .flags =
        (const struct flag[]){
            {"partial", NULL, "report the shards that are given, even if others are missing", NULL},
            {0}},
};

static void conclude_again(struct run *run)
{
    EACH (struct experiment, experiment, run->experiments) {
        if (experiment->study) {
            study_conclude(experiment);
        } else {
            findings_clear(experiment->findings);
            conclusions_add(experiment);
        }
    }
}

static bool run(struct session *session, GError **error)
{
    const char *const *paths = (const char *const *)session->arguments->operands;
    if (!paths[0])
        return usage_fail(error, "no run was given; name a report.json, as --out writes it");
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)run_free);
    for (const char *const *path = paths; *path; path++) {
        struct run *saved = saved_run_load(*path, error);
        if (!saved)
            return false;
        g_ptr_array_add(runs, saved);
    }
    g_autoptr(Run) whole =
        merge_shards(runs, paths, arguments_has(session->arguments, "partial"), error);
    if (!whole)
        return false;
    if (paths[1])
        conclude_again(whole);
    return session_present(session, whole, error);
}

const struct command report_command = {
    .name = "report",
    .summary = "render a saved run in any format, or merge its shards",
    .topic = TOPIC_SAVED,
    .operands = "RUN.json...",
    .description = "Renders a saved run without measuring. Several files must be the shards of one "
                   "run, and are merged. A folder stands for the report.json in it, and - for "
                   "standard input.",
    .examples =
        (const char *const[]){"lab report lab-report/report.json --format=markdown",
                              "lab report shard-1 shard-2 --out=merged --fail-on=slower", NULL},
    .groups = (const struct flag_group *const[]){&flags, &output_flags, NULL},
    .run = run,
};
