#include "lab/studies/study.h"
#include "lab/session/command.h"

/* The studies' own estimates count for as much as this many seconds of what was seen here. */
static const double TRUST_IN_ESTIMATES = 10;

static const struct flag_group flags = {
    "Studies",
    .flags =
        (const struct flag[]){
            {"details", NULL, "print every trial's table, as well as the findings", NULL}, {0}},
};

/* What is left should take its estimate, stretched as much as the studies so far were. */
static void announce(struct progress *progress, const GPtrArray *chosen, guint next,
                     int64_t started)
{
    const struct study *const *planned = (const struct study *const *)chosen->pdata;
    double done = 0, later = 0;
    for (guint i = 0; i < chosen->len; i++) {
        done += i < next ? planned[i]->seconds : 0;
        later += i > next ? planned[i]->seconds : 0;
    }
    const int64_t now = g_get_monotonic_time();
    const double pace = ((double)(now - started) + TRUST_IN_ESTIMATES * G_USEC_PER_SEC) /
                        (done + TRUST_IN_ESTIMATES);
    progress->step_ends_at = now + (int64_t)(planned[next]->seconds * pace);
    progress->later_steps = (int64_t)(later * pace);
    g_snprintf(progress->heading, sizeof progress->heading, "%s (%u of %u)", planned[next]->name,
               next + 1, chosen->len);
}

static bool choose(GPtrArray *chosen, char **names, GError **error)
{
    g_auto(GStrv) all = catalogue_all(study_at);
    if (!names[0] || (g_str_equal(names[0], "all") && !names[1]))
        names = all;
    g_autofree char *choices = catalogue_names(study_at);
    for (char **name = names; *name; name++) {
        const struct study *study = study_named(*name);
        if (!study)
            return usage_fail(error, "'%s' is not a study; choose from %s", *name, choices);
        if (g_ptr_array_find(chosen, study, NULL))
            return usage_fail(error, "the study '%s' is given twice; give each once", *name);
        g_ptr_array_add(chosen, (void *)study);
    }
    return true;
}

static bool run(struct session *session, GError **error)
{
    g_autoptr(Run) results = session_new_run(session);
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    if (!choose(chosen, session->arguments->operands, error))
        return false;
    session->options.output.is_brief = !arguments_has(session->arguments, "details");
    const int64_t started = g_get_monotonic_time();
    for (guint i = 0; i < chosen->len; i++) {
        announce(&session->workspace.progress, chosen, i, started);
        g_autoptr(Plan) plan = study_plan(chosen->pdata[i], chosen, &session->options.request,
                                          &session->workspace, error);
        if (!plan || !session_measure(session, plan, results, error))
            return false;
        progress_clear(&session->workspace.progress);
        if (i + 1 < chosen->len && !output_preview(&session->options.output, results, error))
            return false;
    }
    return session_present(session, results, error);
}

const struct command study_command = {
    .name = "study",
    .summary = "run ready-made experiments, and say what they found",
    .topic = TOPIC_MEASURE,
    .operands = "[NAME...]",
    .description = "Runs the named studies, or all of them, which takes about four minutes on two "
                   "cores. Each chooses its own variants and sizes, and its findings are computed "
                   "from what it measured. 'lab list' names the studies and their questions.",
    .examples = (const char *const[]){"lab study --out=lab-report", "lab study division",
                                      "lab study hashes tables --max-time=300", NULL},
    .groups = (const struct flag_group *const[]){&flags, &method_flags, &memory_flags, &seed_flags,
                                                 &output_flags, &shard_flags, NULL},
    .generates_code = true,
    .run = run,
};
