#include "lab/files/files.h"
#include "lab/programs/subject.h"
#include "lab/session/command.h"
#include "reports/findings/findings.h"
#include "reports/statistics.h"

static const struct flag_group flags = {
    "Measuring",
    .flags =
        (const struct flag[]){
            {"base", "GITREF", "with --build, the baseline is the one command at that commit",
             NULL},
            ROUNDS_FLAG,
            PROGRAM_MAX_TIME_FLAG,
            THRESHOLD_FLAG(PROGRAM_THRESHOLD),
            {0},
        },
};

struct timing_run {
    struct project project;
    struct trial *trial;
    GPtrArray *subjects;
};

static void add_subject(struct timing_run *timing, const char *name, char **argv, char *copy)
{
    g_autofree char *unique = text_new("%s", name);
    if (trial_result(timing->trial, unique)) {
        g_free(unique);
        unique = text_new("%s (%u)", name, timing->subjects->len + 1);
    }
    struct result *result = trial_add_result(timing->trial, unique);
    g_ptr_array_add(timing->subjects, program_subject_new(&timing->project, argv, copy, result));
}

static bool add_base(struct timing_run *timing, const char *ref, char **argv, GError **error)
{
    struct project *project = &timing->project;
    g_autofree char *source =
        git_checkout(project->folder, ref, project->workspace->scratch, error);
    g_autofree char *purpose = g_strconcat("of ", ref, NULL);
    char *copy =
        source ? project_build(project, (struct additions){purpose, source}, argv, error) : NULL;
    if (copy)
        add_subject(timing, "base", argv, copy);
    return copy != NULL;
}

static bool add_subjects(struct timing_run *timing, char **lines, const char *base, GError **error)
{
    g_autoptr(GPtrArray) programs = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (char **command = lines; *command; command++) {
        char **argv = command_words(*command, error);
        if (!argv)
            return false;
        g_ptr_array_add(programs, argv);
    }
    if (base && !add_base(timing, base, programs->pdata[0], error))
        return false;
    g_autofree char *copy = NULL;
    if (timing->project.steps->len > 0 &&
        !(copy = project_build(&timing->project, (struct additions){"of this folder"},
                               programs->pdata[0], error)))
        return false;
    for (guint i = 0; i < programs->len; i++)
        add_subject(timing, base ? "working tree" : lines[i], programs->pdata[i], g_strdup(copy));
    return true;
}

static void try_subjects(const GPtrArray *subjects)
{
    const struct program_subject *baseline = subjects->pdata[0];
    EACH (struct program_subject, subject, subjects) {
        struct result *result = subject->subject.result;
        g_autoptr(GError) problem = NULL;
        if (!program_try(subject, 2, &problem))
            result_stop(result, STATUS_FAILED, "%s", problem->message);
        else if (program_output_varies(subject))
            findings_add_sentence(result->notes,
                                  "Its output differs from itself, from one run to the next.");
        if (!problem && subject != baseline && baseline->subject.result->status == STATUS_OK &&
            program_output_differs(subject, baseline))
            findings_add_sentence(
                result->notes,
                "Its output differs from the baseline's, so it may not do the same work.");
    }
}

static bool check_commands(char **lines, const char *base, const struct project *project,
                           GError **error)
{
    if (!lines[0])
        return usage_fail(
            error,
            "no command is given; quote each one, as in lab time './old input' './new input'");
    if (base && project->steps->len == 0)
        return usage_fail(error,
                          "--base needs --build=COMMAND, to make the program at that commit");
    return !base || !lines[1] ||
           usage_fail(error, "--base times one command at two commits; give one, in quotes");
}

static bool run(struct session *session, GError **error)
{
    const struct request *request = &session->options.request;
    char **lines = session->arguments->operands;
    struct method method = request->method;
    method.comparisons = MAX(g_strv_length(lines), 2) - 1;
    g_autoptr(Run) run = session_new_run(session);
    struct experiment *experiment = run_add_experiment(run);
    g_autoptr(GPtrArray) subjects =
        g_ptr_array_new_with_free_func((GDestroyNotify)program_subject_free);
    g_autofree char *title =
        request->base ? g_strdup_printf("%s, against %s", lines[0] ? lines[0] : "", request->base)
                      : g_strdup("whole commands, with their children");
    struct timing_run timing = {.trial = program_trial_new(experiment, title),
                                .subjects = subjects};
    bool is_timed =
        project_read(&timing.project, session->arguments, &method, &session->workspace, error) &&
        check_commands(lines, request->base, &timing.project, error) &&
        (!request->is_gated || gate_check_rounds(&method, error)) &&
        add_subjects(&timing, lines, request->base, error);
    if (is_timed) {
        try_subjects(subjects);
        is_timed = programs_time(subjects, method, &session->workspace, error);
    }
    project_clear(&timing.project);
    if (is_timed)
        conclusions_add(experiment);
    return is_timed && session_present(session, run, error);
}

const struct command time_command = {
    .name = "time",
    .summary = "time whole commands against each other, or one at two commits",
    .topic = TOPIC_OWN,
    .operands = "'COMMAND'...",
    .description = "Times commands in paired rounds; the first is the baseline. Each is split "
                   "into words as a shell would, and run without one. " PROGRAM_CAUTION,
    .examples =
        (const char *const[]){"lab time './old input' './new input'",
                              "lab time --base=main --build=make --fail-on=slower './app input'",
                              NULL},
    .groups = (const struct flag_group *const[]){&flags, &program_flags, &seed_flags, &output_flags,
                                                 NULL},
    .generates_code = true,
    .run = run,
};
