#include "lab/tune/tune.h"

#include "lab/recording/recording.h"
#include "lab/session/command.h"

static struct choice replacement_at(size_t index)
{
    return index < REPLACEMENTS ? (struct choice){replacements[index].peer, replacements[index].map}
                                : (struct choice){0};
}

static const struct flag_group flags = {
    "Measuring",
    .flags =
        (const struct flag[]){
            {"with", "LIST",
             "try just these, whatever is predicted (default: all that promise a gain)",
             replacement_at},
            ROUNDS_FLAG,
            PROGRAM_MAX_TIME_FLAG,
            THRESHOLD_FLAG(PROGRAM_THRESHOLD),
            {0},
        },
};

static void tune_clear(struct tune *tune)
{
    for (size_t i = 0; i < REPLACEMENTS; i++)
        g_clear_pointer(&tune->swaps[i].program, program_subject_free);
    g_clear_pointer(&tune->baseline, program_subject_free);
    g_clear_pointer(&tune->sites, g_ptr_array_unref);
    g_free(tune->trace);
    g_strfreev(tune->with);
    project_clear(&tune->project);
}
typedef struct tune Tune;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tune, tune_clear)

/* It comes first, so that a build or a program that fails by itself is not blamed on the recorder.
 */
static bool try_baseline(struct tune *tune, GError **error)
{
    struct project *project = &tune->project;
    tune->baseline = program_subject_new(project, tune->argv, NULL, NULL);
    return (project->steps->len == 0 ||
            (tune->baseline->copy = project_build(
                 project, (struct additions){"of the program as it is"}, tune->argv, error))) &&
           program_try(tune->baseline, 2, error);
}

static bool run(struct session *session, GError **error)
{
    g_autoptr(Run) run = session_new_run(session);
    g_auto(Tune) tune = {
        .method = session->options.request.method,
        .argv = session->arguments->operands,
        .run = run,
        .experiment = run_add_experiment(run),
        .trace = g_build_filename(session->workspace.scratch, "program.trace", NULL),
    };
    if (!tune.argv[0])
        return usage_fail(
            error,
            "no program is given; write it after --, as in lab tune --build=make -- ./app input");
    if (session->options.output.gate != GATE_NONE)
        return usage_fail(error, "tune has no baseline to guard; use --fail-on with `lab time`");
    tune.is_insisted = arguments_has(session->arguments, "with");
    if (!(tune.with = arguments_names(session->arguments, "with", "all", replacement_at, error)) ||
        !project_read(&tune.project, session->arguments, &tune.method, &session->workspace,
                      error) ||
        !try_baseline(&tune, error) ||
        !program_record(&tune.project, tune.argv, (struct recording){tune.trace}, error) ||
        !(tune.sites = trace_sites(tune.trace, false, error)) || !tune_predict(&tune, error) ||
        !tune_swap(&tune, error))
        return false;
    const struct output *output = &session->options.output;
    if (output->folder || output->format != &text_format) /* for the report's slope chart */
        tune_add_kernel(&tune);
    tune_advise(&tune);
    if (!session_present(session, run, error))
        return false;
    session->exit_code = EXIT_OK; /* a swap that fails is an answer */
    return true;
}

const struct command tune_command = {
    .name = "tune",
    .summary = "find your program's busy maps, swap in other tables, and time it",
    .topic = TOPIC_OWN,
    .operands = "-- PROGRAM [ARGUMENT...]",
    .description =
        "Records an unedited program, predicts what Boost's and Abseil's maps would gain, rebuilds "
        "it with "
        "the promising ones and times the programs. Your folder is not changed. " PROGRAM_CAUTION,
    .examples =
        (const char *const[]){
            "lab tune --build='make -j2' -- ./app input",
            "lab tune --build='cmake -B o -DCMAKE_BUILD_TYPE=Release' --build='make -C o' -- o/app",
            NULL},
    .groups = (const struct flag_group *const[]){&program_flags, &flags, &memory_flags, &seed_flags,
                                                 &output_flags, NULL},
    .generates_code = true,
    .run = run,
};
