#include "lab/remedies/rewriting/kernel.h"

#include <math.h>

#include "jit/compile.h"
#include "jit/library.h"
#include "lab/programs/project.h"
#include "reports/words.h"

enum { PATIENCE_SECONDS = 2, THRESHOLD_PERCENT = 5 };
enum side { SIDE_ORIGINAL, SIDE_REMEDIED, SIDES };

struct kernel_subject {
    struct subject subject;
    const struct kernel *kernel;
    enum side side;
    struct build builds[ALIGNMENTS];
    struct library libraries[ALIGNMENTS]; /* in a child */
};

typedef uint64_t run_function(const void *data, uint64_t count);

static void emit(struct generator *generator, const void *context)
{
    const struct kernel_subject *subject = context;
    subject->kernel->emit(generator->ir, subject->side == SIDE_REMEDIED, subject->kernel->data);
}

static bool load(struct subject *base, uint32_t copy, GError **error)
{
    struct kernel_subject *subject = (struct kernel_subject *)base;
    return library_open(&subject->libraries[copy], subject->builds[copy].path, 0, error);
}

static bool run(struct subject *base, uint32_t copy, struct timing *timing, uint64_t *digest,
                GError **error G_GNUC_UNUSED)
{
    const struct kernel_subject *subject = (struct kernel_subject *)base;
    const struct stopwatch started = stopwatch_start();
    *digest = ((run_function *)subject->libraries[copy].run)(subject->kernel->data, base->work);
    *timing = stopwatch_stop(started);
    return true;
}

static struct trial *add_trial(const struct kernel *kernel, struct experiment *experiment)
{
    struct trial *trial = experiment_add_trial(experiment);
    trial->name = g_strdup(kernel->unit);
    trial->workload = g_strdup(kernel->unit);
    trial->unit = g_strdup(kernel->unit);
    trial->title = text_new("%s %s", words_count((double)kernel->count).text, kernel->title);
    trial->where = g_strdup("in isolation");
    trial->is_kernel = true;
    trial->work = kernel->count;
    return trial;
}

static bool measure(const GPtrArray *subjects, const char *label, const struct survey *survey)
{
    struct workspace *workspace = survey->project->workspace;
    const struct variant variant = variant_default();
    g_autoptr(GPtrArray) builds = g_ptr_array_new();
    EACH (struct kernel_subject, subject, subjects)
        for (uint32_t alignment = 0; alignment < ALIGNMENTS; alignment++) {
            subject->builds[alignment] =
                (struct build){&variant, {emit, subject}, BUILD_TIMED, alignment};
            g_ptr_array_add(builds, &subject->builds[alignment]);
        }
    compile_builds((struct build **)builds->pdata, builds->len, workspace->scratch, NULL, NULL);
    bool are_built = true;
    EACH (const struct build, build, builds)
        are_built &= !build->problem;
    const struct method method = {.rounds = survey->method.rounds,
                                  .patience = PATIENCE_SECONDS,
                                  .threshold = THRESHOLD_PERCENT,
                                  .comparisons = 1};
    const bool is_timed = are_built && timer_run(subjects, &method, workspace, label, NULL);
    EACH (struct build, build, builds)
        build_clear(build);
    return is_timed;
}

double kernel_ratio(const struct kernel *kernel, const char *remedy, const struct survey *survey,
                    struct experiment *experiment)
{
    struct trial *trial = add_trial(kernel, experiment);
    struct kernel_subject sides[SIDES];
    g_autoptr(GPtrArray) subjects = g_ptr_array_new();
    for (enum side side = 0; side < SIDES; side++) {
        sides[side] = (struct kernel_subject){
            {.result = trial_add_result(trial, side == SIDE_ORIGINAL ? "original" : remedy),
             .copies = ALIGNMENTS,
             .work = kernel->count,
             .digest = kernel->digest,
             .load = load,
             .run = run},
            kernel,
            side};
        g_ptr_array_add(subjects, &sides[side]);
    }
    const struct result *result = sides[SIDE_REMEDIED].subject.result;
    if (measure(subjects, kernel->unit, survey) && result_has(result, FIGURE_RATIO))
        return result->figures[FIGURE_RATIO];
    g_ptr_array_remove(experiment->trials, trial);
    return NAN;
}
