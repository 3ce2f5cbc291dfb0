#include "lab/studies/lineup.h"

#include "lab/measure/picture.h"

static struct arguments *parse(const char *flags, const char *more, GError **error)
{
    static const struct flag_group *const groups[] = {&axis_flags, &key_flags, &kernel_flags,
                                                      &pattern_flags, NULL};
    g_autofree char *line = g_strjoin(" ", flags, more, NULL);
    g_auto(GStrv) words = g_strsplit(g_strstrip(line), " ", -1);
    return arguments_parse(groups, words, error);
}

static bool load(struct loaded_inputs *loaded, const struct arguments *arguments, uint64_t seed,
                 const struct workload *workload, struct job **job, GError **error)
{
    if (!inputs_load(loaded, arguments, seed, workload ? workload->needs : NEEDS_KEYS, error))
        return false;
    return !workload || (*job = job_new(workload, &loaded->inputs, error));
}

static bool add_entrant(struct lineup *lineup, const struct entrant *entrant, GPtrArray *notes,
                        GError **error)
{
    g_autoptr(Arguments) arguments = parse(lineup->part->flags, entrant->flags, error);
    g_autoptr(GArray) only = arguments ? matrix_new(arguments, "jit", notes, error) : NULL;
    g_auto(LoadedInputs) loaded = {0};
    struct job *job = NULL;
    if (!only || (entrant->workload &&
                  !load(&loaded, arguments, lineup->session->seed, entrant->workload, &job, error)))
        return false;
    g_assert(only->len == 1);
    struct named_variant named = g_array_index(only, struct named_variant, 0);
    named.name = g_strdup(entrant->name);
    g_array_append_vals(lineup->variants, &named, 1);
    g_ptr_array_add(lineup->jobs, job);
    return true;
}

static void free_own_job(void *job)
{
    if (job)
        job_free(job);
}

struct lineup *lineup_new(const struct part *part, struct session *session, GPtrArray *notes,
                          GError **error)
{
    g_autoptr(Lineup) lineup = g_new(struct lineup, 1);
    *lineup = (struct lineup){
        .part = part, .session = session, .jobs = g_ptr_array_new_with_free_func(free_own_job)};
    g_autoptr(Arguments) arguments = parse(part->flags, NULL, error);
    lineup->variants = arguments ? matrix_new(arguments, "jit", notes, error) : NULL;
    if (!lineup->variants ||
        !load(&lineup->loaded, arguments, session->seed, part->workload, &lineup->job, error))
        return NULL;
    if (part->entrants)
        g_array_set_size(lineup->variants, 0);
    g_ptr_array_set_size(lineup->jobs, (gint)lineup->variants->len);
    for (const struct entrant *entrant = part->entrants; entrant && entrant->name; entrant++)
        if (!add_entrant(lineup, entrant, notes, error))
            return NULL;
    return g_steal_pointer(&lineup);
}

void lineup_free(struct lineup *lineup)
{
    g_clear_pointer(&lineup->variants, g_array_unref);
    g_ptr_array_unref(lineup->jobs);
    free_own_job(lineup->job);
    inputs_clear(&lineup->loaded);
    g_free(lineup);
}

struct contender lineup_contender(const struct lineup *lineup, guint index)
{
    const struct named_variant *named =
        &g_array_index(lineup->variants, struct named_variant, index);
    struct job *own = lineup->jobs->pdata[index];
    return (struct contender){
        .name = named->name, .variant = named->variant, .job = own ? own : lineup->job};
}

void lineup_remove(struct lineup *lineup, guint index)
{
    g_array_remove_index(lineup->variants, index);
    g_ptr_array_remove_index(lineup->jobs, index);
}

static bool run_contest(struct lineup *lineup, struct experiment *experiment, GError **error)
{
    const guint count = lineup->variants->len;
    g_autofree struct contender *contenders = g_new(struct contender, count);
    struct contest contest = {.session = lineup->session,
                              .method = lineup->method,
                              .contenders = contenders,
                              .count = count};
    for (guint i = 0; i < count; i++) {
        contenders[i] = lineup_contender(lineup, i);
        /* Callgrind's process makes the job again, and knows only the registered workloads. */
        const struct workload *workload = contenders[i].job->workload;
        contest.method.instructions &= workload_named(workload->name) == workload;
    }
    return contest_run(&contest, experiment, lineup->part->name, error);
}

bool lineup_measure(struct lineup *lineup, struct experiment *experiment, GError **error)
{
    const struct part *part = lineup->part;
    if (!(part->measure ? part->measure : run_contest)(lineup, experiment, error))
        return false;
    struct trial *trial = experiment->trials->pdata[experiment->trials->len - 1];
    if (lineup->job)
        picture_add(trial, lineup->job);
    if (part->where) {
        g_free(trial->where);
        trial->where = g_strdup(part->where);
    }
    return true;
}
