#include "lab/measure/contest.h"

#include <math.h>

#include "jit/disassembly.h"
#include "lab/measure/rounds.h"
#include "lab/measure/verify.h"
#include "lab/options/axes.h"

void contender_stop(struct contender *contender, enum status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *problem = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    struct result *result = contender->result;
    result->status = status;
    result->verdict = VERDICT_NONE;
    result->texts[TEXT_PROBLEM] = text_new("%s", problem);
    for (enum figure figure = FIGURE_ROUNDS; figure <= FIGURE_RATIO_HIGH; figure++)
        result->figures[figure] = NAN;
    for (enum series series = SERIES_CPU_NS; series <= SERIES_RATIOS; series++)
        g_array_set_size(result->series[series], 0);
}

static void open_trial(struct contest *contest, struct experiment *experiment, const char *name)
{
    const struct job *job = contest->contenders[0].job;
    struct trial *trial = contest->trial = experiment_add_trial(experiment);
    trial->name = text_new("%s", name);
    trial->title = text_new("%s", job->title);
    trial->workload = g_strdup(job->workload->name);
    trial->unit = g_strdup(job->workload->unit);
    trial->where = g_strdup(job->workload->where);
    trial->is_kernel = job->workload->is_kernel;
    trial->work = job->work;
    trial->entries = job->entries;
    for (size_t i = 0; i < contest->count; i++) {
        struct contender *contender = &contest->contenders[i];
        contender->result = trial_add_result(trial, contender->name);
        axes_describe(&contender->variant, trial->workload, contender->result->axes);
    }
}

static GPtrArray *plan_builds(struct contest *contest)
{
    GPtrArray *builds = g_ptr_array_new_with_free_func((GDestroyNotify)build_clear);
    for (size_t i = 0; i < contest->count; i++) {
        struct contender *contender = &contest->contenders[i];
        const struct build build = {.variant = &contender->variant,
                                    .program = job_program(contender->job)};
        for (uint32_t alignment = 0; alignment < (contest->method.once ? 1 : ALIGNMENTS);
             alignment++) {
            contender->timed[alignment] = build;
            contender->timed[alignment].alignment = alignment;
            g_ptr_array_add(builds, &contender->timed[alignment]);
        }
        contender->counting = build;
        contender->counting.kind = BUILD_COUNTING;
        if (!contest->method.once)
            g_ptr_array_add(builds, &contender->counting);
    }
    return builds;
}

static void show_compiling(void *context, size_t done, size_t total)
{
    struct contest *contest = context;
    progress_show(&contest->session->progress, "%s: compiling %zu of %zu", contest->trial->name,
                  done + 1, total);
}

static const char *compile_problem(const struct contender *contender)
{
    for (size_t i = 0; i < ALIGNMENTS; i++)
        if (contender->timed[i].problem)
            return contender->timed[i].problem;
    return contender->counting.problem;
}

static bool describe_code(struct contender *contender, GError **error)
{
    g_autoptr(Disassembly) code = disassemble(&contender->timed[0], error);
    if (!code)
        return false;
    double *figures = contender->result->figures;
    figures[FIGURE_COMPILE_NS] = contender->timed[0].cpu_ns;
    figures[FIGURE_DIVISIONS] = code->counts[INSTRUCTION_DIVISION];
    figures[FIGURE_MULTIPLICATIONS] =
        code->counts[INSTRUCTION_MULTIPLICATION] + code->counts[INSTRUCTION_WIDE_MULTIPLICATION];
    figures[FIGURE_DIRECT_CALLS] = code->counts[INSTRUCTION_DIRECT_CALL];
    figures[FIGURE_INDIRECT_CALLS] = code->counts[INSTRUCTION_INDIRECT_CALL];
    return true;
}

/* A baseline could have been compiled ahead of time, so the whole of the compile must be repaid. */
static void work_out_payback(struct result *result, uint64_t work)
{
    double *figures = result->figures;
    const double saved_ns = figures[FIGURE_CPU_MEDIAN] * (1 / figures[FIGURE_RATIO] - 1);
    if (result->verdict == VERDICT_FASTER && work > 0)
        figures[FIGURE_PAYBACK] = ceil(figures[FIGURE_COMPILE_NS] / saved_ns * (double)work);
}

bool contest_run(struct contest *contest, struct experiment *experiment, const char *name,
                 GError **error)
{
    if (!compile_check_tools(contest->session->scratch, error))
        return false;
    open_trial(contest, experiment, name);
    g_autoptr(GPtrArray) builds = plan_builds(contest);
    compile_builds((struct build **)builds->pdata, builds->len, contest->session->scratch,
                   show_compiling, contest);

    for (size_t i = 0; i < contest->count; i++) {
        struct contender *contender = &contest->contenders[i];
        if (compile_problem(contender))
            contender_stop(contender, STATUS_FAILED, "did not compile: %s",
                           compile_problem(contender));
        else if (!describe_code(contender, error) || !verify(contest, contender, error))
            return false;
    }
    if (contest->method.once)
        return true;
    if (!rounds_run(contest, error))
        return false;
    for (size_t i = 0; i < contest->count; i++)
        work_out_payback(contest->contenders[i].result, contest->contenders[i].job->work);
    return true;
}
