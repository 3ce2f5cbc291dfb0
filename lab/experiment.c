#include "lab/experiment.h"

#include <inttypes.h>

#include "lab/measure/comparison.h"
#include "lab/measure/picture.h"
#include "lab/options/output.h"
#include "lab/options/shard.h"
#include "reports/findings/findings.h"

static bool add_jobs(GPtrArray *jobs, const struct workload *workload, struct loaded_inputs *loaded,
                     GError **error)
{
    for (guint i = 0; i < (workload->needs & NEEDS_SIZE ? loaded->sizes->len : 1); i++) {
        loaded->inputs.size = g_array_index(loaded->sizes, uint64_t, i);
        struct job *job = job_new(workload, &loaded->inputs, error);
        if (!job)
            return false;
        g_ptr_array_add(jobs, job);
    }
    return true;
}

bool plan_make(struct plan *plan, const struct session *session, const struct arguments *arguments,
               const char *const *names, struct experiment *experiment, GError **error)
{
    *plan = (struct plan){.jobs = g_ptr_array_new_with_free_func((GDestroyNotify)job_free)};
    plan->variants = matrix_new(arguments, "generic,jit", experiment->notes, error);
    struct shard shard;
    if (!plan->variants || !method_from_flags(arguments, &plan->method, error) ||
        !shard_from_flags(session->arguments, &shard, error))
        return false;

    uint32_t needs = 0;
    for (const char *const *name = names; *name; name++) {
        if (g_strv_contains(name + 1, *name))
            return usage_fail(error, "the workload '%s' is given twice; give each once", *name);
        needs |= workload_named(*name)->needs;
    }
    g_auto(LoadedInputs) loaded = {0};
    if (!inputs_load(&loaded, arguments, session->seed, needs, error))
        return false;
    for (const char *const *name = names; *name; name++)
        if (!add_jobs(plan->jobs, workload_named(*name), &loaded, error))
            return false;
    /* Counted over all the shards, so that together they keep the rate of false calls. */
    plan->method.comparisons = MAX(plan->variants->len - 1, 1) * plan->jobs->len;
    shard_keep(shard, plan->variants);
    return true;
}

void plan_clear(struct plan *plan)
{
    g_clear_pointer(&plan->variants, g_array_unref);
    g_clear_pointer(&plan->jobs, g_ptr_array_unref);
}

static char *trial_name(const GPtrArray *jobs, const struct job *job)
{
    for (guint i = 0; i < jobs->len; i++) {
        const struct job *other = jobs->pdata[i];
        if (other != job && other->workload == job->workload)
            return g_strdup_printf("%s/%" PRIu64, job->workload->name, job->entries);
    }
    return g_strdup(job->workload->name);
}

/* An equal share of what is left, so that time saved by an early verdict goes to later trials. */
static double share_of_time(const struct plan *plan, int64_t started, guint trials_left)
{
    if (plan->method.max_time == 0 || plan->method.once)
        return plan->method.max_time;
    const double spent = (double)(g_get_monotonic_time() - started) / G_USEC_PER_SEC;
    return MAX((plan->method.max_time - spent) / trials_left,
               plan->method.max_time / plan->jobs->len);
}

bool plan_measure(const struct plan *plan, struct session *session, struct experiment *experiment,
                  GError **error)
{
    const int64_t started = g_get_monotonic_time();
    for (guint i = 0; i < plan->jobs->len; i++) {
        g_autofree struct contender *contenders = g_new0(struct contender, plan->variants->len);
        for (guint j = 0; j < plan->variants->len; j++) {
            const struct named_variant *named =
                &g_array_index(plan->variants, struct named_variant, j);
            contenders[j] = (struct contender){
                .name = named->name, .variant = named->variant, .job = plan->jobs->pdata[i]};
        }
        struct contest contest = {session, plan->method, contenders, plan->variants->len, NULL};
        contest.method.max_time = share_of_time(plan, started, plan->jobs->len - i);
        g_autofree char *name = trial_name(plan->jobs, plan->jobs->pdata[i]);
        if (!contest_run(&contest, experiment, name, error))
            return false;
        picture_add(contest.trial, plan->jobs->pdata[i]);
    }
    return true;
}

bool experiment_command(struct session *session, const char *const *names, GError **error)
{
    g_autoptr(Run) run = session_new_run(session);
    struct experiment *experiment = run_add_experiment(run);
    g_auto(Plan) plan = {0};
    if (!output_check(session, error) ||
        !plan_make(&plan, session, session->arguments, names, experiment, error) ||
        !plan_measure(&plan, session, experiment, error))
        return false;
    findings_add(experiment);
    return output_present(session, run, error);
}
