#include "lab/programs/subject.h"

#include <malloc.h>

#include "lab/programs/folder.h"
#include "reports/statistics.h"

enum { MOST_PADDING = 4096 };
/* Files are dated by a clock that lags by up to 10 ms. */
enum { FILE_CLOCK_LAG = 12 * 1000 };

struct trial *program_trial_new(struct experiment *experiment, const char *title)
{
    struct trial *trial = experiment_add_trial(experiment);
    trial->name = g_strdup("program");
    trial->workload = g_strdup("program");
    trial->title = text_new("%s", title);
    trial->unit = g_strdup("run");
    trial->where = g_strdup("in the program");
    trial->work = 1;
    return trial;
}

/* The environment lies above the stack, so its size decides how the stack is aligned. */
static bool run_padded(const struct program_subject *subject, size_t padding, struct launch *launch,
                       GError **error)
{
    g_autofree char *pad = g_strnfill(padding, '.');
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LAB_PADDING", pad, true);
    if (subject->sanitizer_options)
        environment =
            g_environ_setenv(environment, "ASAN_OPTIONS", subject->sanitizer_options, true);
    *launch = (struct launch){subject->argv, .environment = environment,
                              .time_limit = subject->time_limit, .remedy = subject->remedy};
    if (project_run(subject->project, subject->copy, launch, error))
        return true;
    g_prefix_error(error, "the program ");
    return false;
}

static bool run(struct subject *base, uint32_t copy G_GNUC_UNUSED, struct timing *timing,
                uint64_t *digest, GError **error)
{
    const struct program_subject *subject = (const struct program_subject *)base;
    struct launch launch;
    const bool ran =
        run_padded(subject, (size_t)g_get_monotonic_time() % MOST_PADDING, &launch, error);
    *timing = launch.timing;
    *digest = base->digest; /* outputs were compared before, and may differ */
    return ran;
}

struct program_subject *program_subject_new(const struct project *project, char **argv, char *copy,
                                            struct result *result)
{
    struct program_subject *subject = g_new(struct program_subject, 1);
    *subject = (struct program_subject){
        .subject = {.result = result, .copies = 1, .work = 1, .run = run},
        .project = project,
        .argv = g_strdupv(argv),
        .time_limit = project->time_limit,
        .remedy = "run it without lab, and give it arguments and an --input with which it succeeds",
    };
    subject->copy = copy;
    return subject;
}

void program_subject_free(struct program_subject *subject)
{
    g_strfreev(subject->argv);
    g_free(subject->copy);
    g_free(subject);
}

bool program_try(struct program_subject *subject, uint32_t runs, GError **error)
{
    g_autofree double *times = g_new(double, runs);
    malloc_trim(0); /* a child's peak memory starts at what it inherits */
    for (uint32_t i = 0; i < runs; i++) {
        progress_show(&subject->project->workspace->progress, "running %s", subject->argv[0]);
        const int64_t started = g_get_real_time();
        g_usleep(subject->copy ? FILE_CLOCK_LAG : 0);
        struct launch launch;
        if (!run_padded(subject, 0, &launch, error))
            return false;
        const uint64_t output[] = {
            [PART_PRINTED] = launch.digest,
            [PART_FILES] = subject->copy ? folder_digest_since(subject->copy, started) : 0};
        for (enum output_part part = 0; part < OUTPUT_PARTS; part++) {
            subject->output[part] = i == 0 ? output[part] : subject->output[part];
            subject->varies[part] |= subject->output[part] != output[part];
        }
        times[i] = launch.timing.cpu_ns;
        subject->subject.attempt_ns = launch.timing.wall_ns;
    }
    subject->subject.run_ns = quantile(times, runs, 0.5);
    return true;
}

bool program_output_varies(const struct program_subject *subject)
{
    return subject->varies[PART_PRINTED] || subject->varies[PART_FILES];
}

bool program_output_differs(const struct program_subject *subject,
                            const struct program_subject *baseline)
{
    for (enum output_part part = 0; part < OUTPUT_PARTS; part++)
        if (!baseline->varies[part] &&
            (subject->varies[part] || subject->output[part] != baseline->output[part]))
            return true;
    return false;
}

bool programs_time(const GPtrArray *subjects, struct method method, struct workspace *workspace,
                   GError **error)
{
    method.threshold = method.threshold > 0 ? method.threshold : PROGRAM_THRESHOLD;
    method.comparisons = MAX(subjects->len - 1, 1);
    return timer_run(subjects, &method, workspace, "program", error);
}
