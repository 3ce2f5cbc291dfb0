#include "lab/measure/comparison.h"

#include <math.h>

#include "jit/hashes/hash.h"
#include "jit/tables/table.h"

#include "lab/axes/axes.h"
#include "reports/findings/measuring.h"

/* A branch predictor learns some tens of thousands of branches, if they come again and again. */
enum { LEARNABLE_OPERATIONS = 50000 };
/* A run that takes longer has more branches than that, even if it has few operations. */
static const double LEARNABLE_NS = 5e6;

enum heap heap_for(enum heap asked, const struct job *job)
{
    if (asked != HEAP_USUAL)
        return asked;
    return job->workload->needs & NEEDS_TRACE ? HEAP_COLD : HEAP_WARM;
}

struct comparison *comparison_new(const char *name, struct method method,
                                  struct workspace *workspace)
{
    struct comparison *comparison = g_new(struct comparison, 1);
    *comparison = (struct comparison){
        .name = g_strdup(name),
        .method = method,
        .workspace = workspace,
        .subjects = g_ptr_array_new_with_free_func((GDestroyNotify)variant_subject_free),
        .measure = comparison_run,
    };
    return comparison;
}

struct variant_subject *comparison_add(struct comparison *comparison, const struct variant *variant,
                                       struct job *job)
{
    struct variant_subject *subject =
        variant_subject_new(variant, job, comparison->method.max_memory);
    g_ptr_array_add(comparison->subjects, subject);
    comparison->method.heap = heap_for(comparison->method.heap, job);
    return subject;
}

void comparison_free(struct comparison *comparison)
{
    reference_stop(comparison);
    g_ptr_array_unref(comparison->subjects);
    g_free(comparison->name);
    g_free(comparison);
}

struct trial *trial_of_job(struct experiment *experiment, const char *name, const char *where,
                           const struct job *job)
{
    struct trial *trial = experiment_add_trial(experiment);
    trial->name = text_new("%s", name);
    trial->title = text_new("%s", job->title);
    trial->workload = g_strdup(job->workload->name);
    trial->unit = g_strdup(job->workload->unit);
    trial->where = g_strdup(where ? where : job->workload->where);
    trial->is_kernel = job->workload->is_kernel;
    trial->follows_order = job->follows_order;
    trial->work = job->work;
    trial->entries = job->entries;
    return trial;
}

void comparison_open(struct comparison *comparison, struct experiment *experiment)
{
    const struct job *job = subject_at(comparison, 0)->job;
    struct trial *trial = comparison->trial =
        trial_of_job(experiment, comparison->name, comparison->where, job);
    for (guint i = 0; i < comparison->subjects->len; i++) {
        const struct variant *variant = &subject_at(comparison, i)->variant;
        struct result *result = subject_at(comparison, i)->subject.result =
            trial_add_result(trial, variant->name);
        axes_describe(variant, job->workload, result->axes);
        caveats_add(result->notes, variant, trial_only_hashes(trial));
    }
}

static void show_compiling(void *context, size_t done, size_t total)
{
    const struct comparison *comparison = context;
    progress_show(&comparison->workspace->progress, "%s: compiling %zu of %zu", comparison->name,
                  done + 1, total);
}

static const char *compile_problem(const struct variant_subject *subject)
{
    for (size_t i = 0; i < ALIGNMENTS; i++)
        if (subject->timed[i].problem)
            return subject->timed[i].problem;
    return subject->counting.problem;
}

bool comparison_compile(struct comparison *comparison, uint32_t alignments, GError **error)
{
    const char *scratch = comparison->workspace->scratch;
    if (!compile_check_tools(scratch, error) ||
        (!comparison->method.once && !reference_start(comparison, error)))
        return false;
    g_autoptr(GPtrArray) builds = g_ptr_array_new();
    for (guint i = 0; i < comparison->subjects->len; i++) {
        struct variant_subject *subject = subject_at(comparison, i);
        subject->subject.copies = alignments;
        for (uint32_t alignment = 0; alignment < alignments; alignment++)
            if (!subject->timed[alignment].path)
                g_ptr_array_add(builds, &subject->timed[alignment]);
        if (!comparison->method.once && !comparison->method.only_times)
            g_ptr_array_add(builds, &subject->counting);
    }
    compile_builds((struct build **)builds->pdata, builds->len, scratch, show_compiling,
                   comparison);
    for (guint i = 0; i < comparison->subjects->len; i++) {
        const struct variant_subject *subject = subject_at(comparison, i);
        if (compile_problem(subject))
            result_stop(subject->subject.result, STATUS_FAILED, "did not compile: %s",
                        compile_problem(subject));
    }
    return true;
}

static bool all_fit_at_once(const struct comparison *comparison)
{
    double bytes = 0;
    EACH (const struct subject, subject, comparison->subjects)
        bytes += fmax(subject->result->figures[FIGURE_TABLE_BYTES], 0);
    return bytes <= (double)comparison->method.max_memory;
}

/* All or none keep their tables, so that no subject meets a colder or a warmer one than another. */
static void choose_how_to_run(const struct comparison *comparison)
{
    const bool all_fit = comparison->method.max_memory == 0 || all_fit_at_once(comparison);
    bool keeps_tables = all_fit;
    EACH (const struct variant_subject, subject, comparison->subjects)
        keeps_tables &= subject->job->worth_rewinding;
    EACH (struct variant_subject, subject, comparison->subjects) {
        variant_subject_allow_slices(subject);
        subject->subject.keeps_state = keeps_tables;
        subject->subject.most_turns *= all_fit;
    }
}

static bool is_learnable(const struct subject *subject)
{
    const double *figures = subject->result->figures;
    const double operations = fmax((double)subject->work, figures[FIGURE_OPERATIONS]);
    return subject->result->status == STATUS_OK && operations < LEARNABLE_OPERATIONS &&
           figures[FIGURE_CPU_MEDIAN] < LEARNABLE_NS;
}

static void warn_if_short(const struct comparison *comparison, struct experiment *experiment)
{
    const struct job *job = subject_at(comparison, 0)->job;
    const char *flag = job->workload->needs & NEEDS_TRACE     ? NULL
                       : job->workload->needs & NEEDS_PATTERN ? "gens"
                       : job->workload == &pipeline_workload  ? "size"
                                                              : "ops";
    EACH (const struct subject, subject, comparison->subjects)
        if (is_learnable(subject))
            FINDING_ADD(experiment->warnings, job_too_short, comparison->trial,
                        LEARNABLE_OPERATIONS, flag);
}

bool comparison_prepare(struct comparison *comparison, struct experiment *experiment,
                        GError **error)
{
    comparison_open(comparison, experiment);
    if (!comparison_compile(comparison, comparison->method.once ? 1 : ALIGNMENTS, error))
        return false;
    EACH (const struct variant_subject, subject, comparison->subjects)
        if (subject->subject.result->status == STATUS_OK &&
            !code_describe(comparison, subject, error))
            return false;
    if (!verify(comparison, 0, comparison->subjects->len, error))
        return false;
    reference_stop(comparison);
    choose_how_to_run(comparison);
    return true;
}

bool comparison_run(struct comparison *comparison, struct experiment *experiment, GError **error)
{
    const struct method *method = &comparison->method;
    if (!comparison_prepare(comparison, experiment, error))
        return false;
    picture_add(comparison->trial, subject_at(comparison, 0)->job);
    if (method->tails)
        tails_measure(comparison);
    if (!method->once &&
        !timer_run(comparison->subjects, method, comparison->workspace, comparison->name, error))
        return false;
    if (!method->once)
        warn_if_short(comparison, experiment);
    for (guint i = 0; i < comparison->subjects->len; i++)
        code_work_out_payback(subject_at(comparison, i), &subject_at(comparison, 0)->variant);
    return !method->instructions || instructions_count(comparison, experiment, error);
}
