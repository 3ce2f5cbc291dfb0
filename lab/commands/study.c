#include "lab/command.h"
#include "lab/options/memory.h"
#include "lab/options/output.h"
#include "lab/options/shard.h"
#include "lab/studies/syllabus.h"

/* The studies' own estimates count for as much as this many seconds of what was seen here. */
static const double TRUST_IN_ESTIMATES = 10;

/* What is left should take its estimate, stretched as much as the studies so far were. */
static void announce(struct progress *progress, const GArray *syllabus, guint next, int64_t started)
{
    const struct planned_study *planned = (const struct planned_study *)syllabus->data;
    double done = 0, later = 0;
    for (guint i = 0; i < syllabus->len; i++) {
        done += i < next ? planned[i].study->seconds : 0;
        later += i > next ? planned[i].study->seconds : 0;
    }
    const int64_t now = g_get_monotonic_time();
    const double pace = ((double)(now - started) + TRUST_IN_ESTIMATES * G_USEC_PER_SEC) /
                        (done + TRUST_IN_ESTIMATES);
    progress->step_ends_at = now + (int64_t)(planned[next].study->seconds * pace);
    progress->later_steps = (int64_t)(later * pace);
    g_snprintf(progress->heading, sizeof progress->heading, "%s (%u of %u)",
               planned[next].study->name, next + 1, syllabus->len);
}

static bool run(struct session *session, GError **error)
{
    g_autoptr(Run) results = session_new_run(session);
    if (!output_check(session, error))
        return false;
    g_autoptr(GArray) syllabus = syllabus_new(session, session->arguments->operands, error);
    if (!syllabus)
        return false;
    const int64_t started = g_get_monotonic_time();
    size_t shown = 0;
    for (guint i = 0; i < syllabus->len; i++) {
        announce(&session->progress, syllabus, i, started);
        if (!syllabus_measure(&g_array_index(syllabus, struct planned_study, i), results, error) ||
            (i + 1 < syllabus->len && !output_preview(session, results, &shown, error)))
            return false;
    }
    return output_finish(session, results, shown, error);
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
    .groups = (const struct flag_group *const[]){&method_flags, &memory_flags, &seed_flags,
                                                 &output_flags, &shard_flags, NULL},
    .generates_code = true,
    .run = run,
};
