#include "lab/measure/comparison.h"

#include <math.h>

#include "jit/machine_code/disassembly.h"
#include "jit/tables/table.h"
#include "lab/measure/callgrind.h"
#include "lab/measure/hardware.h"
#include "lab/measure/listings.h"
#include "lab/measure/rounds.h"
#include "lab/measure/tails.h"
#include "lab/measure/verify.h"
#include "lab/options/axes.h"
#include "reports/findings/evidence.h"

_Static_assert((int)INLINED_HASH_COPIES == (int)HASHES_PER_ITERATION,
               "explanations divide a kernel's code counts by its unrolling");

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

struct trial *trial_of_job(struct experiment *experiment, const char *name, const struct job *job)
{
    struct trial *trial = experiment_add_trial(experiment);
    trial->name = text_new("%s", name);
    trial->title = text_new("%s", job->title);
    trial->workload = g_strdup(job->workload->name);
    trial->unit = g_strdup(job->workload->unit);
    trial->where = g_strdup(job->workload->where);
    trial->is_kernel = job->workload->is_kernel;
    trial->work = job->work;
    trial->entries = job->entries;
    return trial;
}

static void note_caveat(const struct contender *contender, const struct trial *trial)
{
    const struct table *table = contender->variant.table;
    const char *caveat = table->caveat ? table->caveat(&contender->variant) : NULL;
    if (caveat && !trial_only_hashes(trial))
        sentences_add(contender->result->notes, "%s", caveat);
}

static void open_trial(struct contest *contest, struct experiment *experiment, const char *name)
{
    struct trial *trial = contest->trial =
        trial_of_job(experiment, name, contest->contenders[0].job);
    for (size_t i = 0; i < contest->count; i++) {
        struct contender *contender = &contest->contenders[i];
        contender->result = trial_add_result(trial, contender->name);
        axes_describe(&contender->variant, trial->workload, contender->result->axes);
        note_caveat(contender, trial);
    }
}

static GPtrArray *plan_builds(struct contest *contest, uint32_t alignments)
{
    GPtrArray *builds = g_ptr_array_new_with_free_func((GDestroyNotify)build_clear);
    for (size_t i = 0; i < contest->count; i++) {
        struct contender *contender = &contest->contenders[i];
        const struct build build = {.variant = &contender->variant,
                                    .program = job_program(contender->job)};
        for (uint32_t alignment = 0; alignment < alignments; alignment++) {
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

static bool describe_code(const struct contest *contest, struct contender *contender,
                          GError **error)
{
    g_autoptr(Disassembly) code = disassemble(&contender->timed[0], error);
    if (!code)
        return false;
    listings_attach(contest->trial, contender->result, &contender->timed[0], code);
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

static bool count_instructions(struct contest *contest, struct experiment *experiment,
                               GError **error)
{
    const char *no_hardware = hardware_obstacle(hardware_events),
               *no_callgrind = callgrind_obstacle();
    if (no_callgrind)
        sentences_add_once(experiment->notes, "No instruction counts: %s.", no_callgrind);
    if (no_hardware)
        sentences_add_once(experiment->notes, "No hardware counters: %s.", no_hardware);
    for (size_t i = 0; !no_hardware && i < contest->count; i++)
        if (contest->contenders[i].result->status == STATUS_OK)
            hardware_measure(contest, &contest->contenders[i], hardware_events);
    return no_callgrind || callgrind_measure(contest, experiment->study, error);
}

/* The builds, which last as long as the array; NULL after an error. */
static GPtrArray *open_and_compile(struct contest *contest, struct experiment *experiment,
                                   const char *name, uint32_t alignments, GError **error)
{
    if (!compile_check_tools(contest->session->scratch, error))
        return NULL;
    open_trial(contest, experiment, name);
    GPtrArray *builds = plan_builds(contest, alignments);
    compile_builds((struct build **)builds->pdata, builds->len, contest->session->scratch,
                   show_compiling, contest);
    for (size_t i = 0; i < contest->count; i++)
        if (compile_problem(&contest->contenders[i]))
            contender_stop(&contest->contenders[i], STATUS_FAILED, "did not compile: %s",
                           compile_problem(&contest->contenders[i]));
    return builds;
}

bool contest_count(struct contest *contest, struct experiment *experiment, const char *name,
                   void (*counted)(struct contender *contender), GError **error)
{
    g_autoptr(GPtrArray) builds = open_and_compile(contest, experiment, name, 1, error);
    for (size_t i = 0; builds && i < contest->count; i++) {
        struct contender *contender = &contest->contenders[i];
        if (contender->result->status == STATUS_OK && !verify(contest, contender, error))
            return false;
        counted(contender);
    }
    return builds != NULL;
}

bool contest_run(struct contest *contest, struct experiment *experiment, const char *name,
                 GError **error)
{
    const bool once = contest->method.once;
    g_autoptr(GPtrArray) builds =
        open_and_compile(contest, experiment, name, once ? 1 : ALIGNMENTS, error);
    if (!builds)
        return false;
    for (size_t i = 0; i < contest->count; i++) {
        struct contender *contender = &contest->contenders[i];
        if (contender->result->status == STATUS_OK &&
            !(describe_code(contest, contender, error) && verify(contest, contender, error)))
            return false;
    }
    if (contest->method.tails)
        tails_measure(contest);
    if (!once && !rounds_run(contest, error))
        return false;
    for (size_t i = 0; i < contest->count; i++)
        work_out_payback(contest->contenders[i].result, contest->contenders[i].job->work);
    return !contest->method.instructions || count_instructions(contest, experiment, error);
}
