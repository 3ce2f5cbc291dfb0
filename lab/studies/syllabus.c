#include "lab/studies/syllabus.h"

#include "lab/options/shard.h"
#include "reports/findings/explanations.h"

/* On a slow or busy machine, a part may take this many times its own limit to reach a verdict. */
static const double OVERTIME = 2.5;

static void clear_planned(void *data)
{
    struct planned_study *planned = data;
    g_ptr_array_unref(planned->lineups);
    g_ptr_array_unref(planned->notes);
}

static bool choose(GArray *syllabus, char **names, GError **error)
{
    for (char **name = names; *name; name++) {
        const struct study *study = study_named(*name);
        g_autofree char *choices = catalogue_names(study_at);
        if (!study)
            return usage_fail(error, "'%s' is not a study; choose from %s", *name, choices);
        if (g_strv_contains((const char *const *)name + 1, *name))
            return usage_fail(error, "the study '%s' is given twice; give each once", *name);
        const struct planned_study planned = {
            study, g_ptr_array_new_with_free_func((GDestroyNotify)lineup_free),
            g_ptr_array_new_with_free_func(g_free)};
        g_array_append_vals(syllabus, &planned, 1);
    }
    return true;
}

/* The seconds that the rounds of all the studies may take when they are left to themselves. */
static double own_time(const GArray *syllabus)
{
    double seconds = 0;
    for (guint i = 0; i < syllabus->len; i++)
        for (const struct part *part =
                 g_array_index(syllabus, struct planned_study, i).study->parts;
             part->name; part++)
            seconds += part->max_time;
    return seconds;
}

/* The user's --max-time is shared out in proportion, and --rounds or --once lift the part's own. */
static struct method method_for(const struct part *part, struct method given, double all_parts)
{
    struct method method = given;
    if (given.max_time > 0 && !given.once) {
        method.max_time = given.max_time * part->max_time / all_parts;
    } else if (!given.rounds && !given.once) {
        method.patience = part->max_time;
        method.max_time = OVERTIME * part->max_time;
    }
    method.tails = part->tails && !given.once;
    method.instructions |= part->instructions && !given.once;
    return method;
}

static void take_share(GPtrArray *lineups, struct shard shard)
{
    for (guint i = lineups->len; i-- > 0;) {
        struct lineup *lineup = lineups->pdata[i];
        if (lineup->part->measure || lineup->variants->len == 1) {
            if (!shard_takes(shard, i))
                g_ptr_array_remove_index(lineups, i);
            continue;
        }
        for (guint candidate = lineup->variants->len - 1; candidate > 0; candidate--)
            if (!shard_takes(shard, candidate - 1))
                lineup_remove(lineup, candidate);
    }
}

/* Each study has its own rate of false calls, so its verdicts do not depend on its company. */
static bool plan(struct planned_study *planned, struct session *session, struct method given,
                 double all_parts, GError **error)
{
    uint32_t comparisons = 0;
    for (const struct part *part = planned->study->parts; part->name; part++) {
        struct lineup *lineup = lineup_new(part, session, planned->notes, error);
        if (!lineup)
            return false;
        g_ptr_array_add(planned->lineups, lineup);
        comparisons += part->workload ? lineup->variants->len - 1 : 0;
    }
    given.comparisons = MAX(comparisons, 1);
    for (guint i = 0; i < planned->lineups->len; i++) {
        struct lineup *lineup = planned->lineups->pdata[i];
        lineup->method = method_for(lineup->part, given, all_parts);
    }
    return true;
}

GArray *syllabus_new(struct session *session, char **names, GError **error)
{
    g_auto(GStrv) all = catalogue_all(study_at);
    const bool wants_all = !names[0] || (g_str_equal(names[0], "all") && !names[1]);
    g_autoptr(GArray) syllabus = g_array_new(false, false, sizeof(struct planned_study));
    g_array_set_clear_func(syllabus, clear_planned);
    struct method method;
    struct shard shard;
    if (!choose(syllabus, wants_all ? all : names, error) ||
        !method_from_flags(session->arguments, &method, error) ||
        !shard_from_flags(session->arguments, &shard, error))
        return NULL;
    for (guint i = 0; i < syllabus->len; i++) {
        struct planned_study *planned = &g_array_index(syllabus, struct planned_study, i);
        if (!plan(planned, session, method, own_time(syllabus), error))
            return NULL;
        take_share(planned->lineups, shard);
    }
    return g_steal_pointer(&syllabus);
}

bool syllabus_measure(const struct planned_study *planned, struct run *run, GError **error)
{
    struct experiment *experiment = run_add_experiment(run);
    experiment->study = g_strdup(planned->study->name);
    experiment->question = g_strdup(planned->study->question);
    for (guint i = 0; i < planned->notes->len; i++)
        sentences_add(experiment->notes, "%s", (const char *)planned->notes->pdata[i]);
    for (guint i = 0; i < planned->lineups->len; i++)
        if (!lineup_measure(planned->lineups->pdata[i], experiment, error))
            return false;
    explanations_add(experiment);
    study_conclude(experiment);
    return true;
}
