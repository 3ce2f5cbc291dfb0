#include "lab/studies/noise.h"

#include <gsl/gsl_sort.h>
#include <math.h>

#include "lab/command.h"
#include "lab/measure/comparison.h"
#include "lab/options/inputs.h"
#include "lab/options/matrix.h"
#include "lab/options/memory.h"
#include "lab/options/output.h"
#include "reports/words.h"

enum { MAX_PLANTED = 16, CONTENDERS = NOISE_FIRST_PLANTED + MAX_PLANTED };
static const double LEAST_PERCENT = 0.1, MOST_PERCENT = 1000;

static struct choice kernel_at(size_t index)
{
    static const struct workload *const kernels[] = {&hash_workload, &latency_workload,
                                                     &table_workload, NULL};
    const struct workload *kernel = kernels[index];
    return kernel ? (struct choice){kernel->name, kernel->summary} : (struct choice){NULL, NULL};
}

static const struct flag_group flags = {
    "Noise",
    (const struct flag[]){
        {"plant", "LIST", "the slowdowns, in percent more work (default 2,3,5,10,20)", NULL},
        {"kernel", "NAME", "what to time", kernel_at},
        {0},
    },
};

struct planted {
    double percents[MAX_PLANTED];
    size_t count;
};

static bool read_planted(const struct arguments *arguments, struct planted *planted, GError **error)
{
    g_auto(GStrv) items = arguments_list(arguments, "plant", "2,3,5,10,20");
    planted->count = g_strv_length(items);
    if (planted->count > MAX_PLANTED)
        return usage_fail(error, "--plant: give at most %d slowdowns", MAX_PLANTED);
    for (size_t i = 0; i < planted->count; i++)
        if (!parse_percent("plant", items[i], LEAST_PERCENT, MOST_PERCENT, &planted->percents[i],
                           error))
            return false;
    gsl_sort(planted->percents, 1, planted->count);
    for (size_t i = 1; i < planted->count; i++)
        if (planted->percents[i] == planted->percents[i - 1])
            return usage_fail(error, "--plant: %g is given twice; give each once",
                              planted->percents[i]);
    return true;
}

/* The twin has a job of its own too, so that it differs from the baseline as the others do. */
static bool add_jobs(GPtrArray *jobs, const struct workload *kernel, struct inputs inputs,
                     const struct planted *planted, GError **error)
{
    double work = 0;
    for (size_t i = 0; i < NOISE_FIRST_PLANTED + planted->count; i++) {
        const double percent =
            i < NOISE_FIRST_PLANTED ? 0 : planted->percents[i - NOISE_FIRST_PLANTED];
        const double extra = work * percent / 100;
        if (i != NOISE_BASELINE)
            inputs.operations = (uint64_t)round(work + extra);
        struct job *job = job_new(kernel, &inputs, error);
        if (!job)
            return false;
        g_ptr_array_add(jobs, job);
        if (i == NOISE_BASELINE)
            work = (double)job->work;
        if (fabs((double)job->work - work - extra) > extra / 100)
            return usage_fail(error,
                              "a run of %s %s cannot be made %g%% longer; give more --ops, and an "
                              "even --mix of insertions and erasures",
                              words_count(work).text, words_plural(kernel->unit).text, percent);
    }
    return true;
}

static bool measure(struct session *session, const struct variant *variant, const GPtrArray *jobs,
                    const struct planted *planted, struct experiment *experiment, GError **error)
{
    struct words names[CONTENDERS] = {[NOISE_BASELINE] = {"baseline"}, [NOISE_TWIN] = {"itself"}};
    for (size_t i = 0; i < planted->count; i++)
        names[NOISE_FIRST_PLANTED + i] = words_printf("%g%% more work", planted->percents[i]);
    struct contender contenders[CONTENDERS];
    for (guint i = 0; i < jobs->len; i++)
        contenders[i] =
            (struct contender){.name = names[i].text, .variant = *variant, .job = jobs->pdata[i]};
    struct contest contest = {.session = session, .contenders = contenders, .count = jobs->len};
    if (!method_from_flags(session->arguments, &contest.method, error))
        return false;
    if (contest.method.once)
        return usage_fail(error, "noise shows only over many rounds; leave out --once");
    contest.method.comparisons = jobs->len - 1;
    return contest_run(&contest, experiment, contenders[0].job->workload->name, error);
}

static bool run(struct session *session, GError **error)
{
    const struct arguments *arguments = session->arguments;
    g_autoptr(Run) results = session_new_run(session);
    struct experiment *experiment = run_add_experiment(results);
    struct planted planted;
    size_t chosen = 0;
    if (!output_check(session, error) || !read_planted(arguments, &planted, error) ||
        !arguments_choice(arguments, "kernel", kernel_at, &chosen, error))
        return false;
    const struct workload *kernel = workload_named(kernel_at(chosen).name);
    g_autoptr(GArray) variants = matrix_new(arguments, "jit", experiment->notes, error);
    g_auto(LoadedInputs) loaded = {0};
    if (!variants || !inputs_load(&loaded, arguments, session->seed, kernel->needs, error))
        return false;
    if (variants->len > 1 || loaded.sizes->len > 1)
        return usage_fail(error,
                          "noise times one variant against itself; give each flag one value");

    g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func((GDestroyNotify)job_free);
    if (!add_jobs(jobs, kernel, loaded.inputs, &planted, error) ||
        !measure(session, &g_array_index(variants, struct named_variant, 0).variant, jobs, &planted,
                 experiment, error))
        return false;
    noise_conclude(experiment, planted.percents);
    return output_present(session, results, error);
}

const struct command noise_command = {
    .name = "noise",
    .summary = "find the smallest difference that this machine can resolve",
    .topic = TOPIC_MEASURE,
    .description = "Times one variant against itself and against copies that do a known amount of "
                   "extra work, by the same method as every other command.",
    .examples = (const char *const[]){"lab noise", "lab noise --plant=2.5,5 --kernel=table",
                                      "lab noise --rounds=10", NULL},
    .groups = (const struct flag_group *const[]){&flags, &axis_flags, &key_flags, &kernel_flags,
                                                 &pattern_flags, &method_flags, &memory_flags,
                                                 &seed_flags, &output_flags, NULL},
    .generates_code = true,
    .run = run,
};
