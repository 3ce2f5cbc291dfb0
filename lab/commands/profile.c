#include "lab/profile/profile.h"

#include "lab/session/command.h"

static const struct flag_group flags = {
    "Sampling",
    .flags =
        (const struct flag[]){
            {"once", NULL, "sample one run, even of a short program", NULL},
            MAX_TIME_FLAG_WITH("stop a run that outlasts it (default 600)"),
            {0},
        },
};

static bool profile_into(struct run *run, struct user_program *program, bool is_once,
                         GError **error)
{
    struct experiment *experiment = run_add_experiment(run);
    struct profile *profile =
        (is_once ? profile_program_once : profile_program)(program, experiment->notes, error);
    if (profile)
        profile_report(profile, run, experiment);
    return profile && program_check_uses_build(program, error);
}

static bool run(struct session *session, GError **error)
{
    const struct method *method = &session->options.request.method;
    char **argv = session->arguments->operands;
    if (!argv[0])
        return usage_fail(
            error, "no program is given; write it after --, as in lab profile -- ./app input");
    if (session->options.output.gate != GATE_NONE)
        return usage_fail(error,
                          "a profile has no baseline to guard; use --fail-on with `lab time`");
    g_auto(Project) project = {0};
    g_autoptr(Copy) copy = NULL;
    if (!project_read(&project, session->arguments, method, &session->workspace, error) ||
        (project_is_built(&project) &&
         !(copy = project_build(&project, &with_debug_information, NULL, error))))
        return false;
    g_auto(UserProgram) program = program_of(&project, argv, copy);
    g_autoptr(Run) run = session_new_run(session);
    findings_clear(run->warnings); /* they are about timing, which a share does not need */
    const bool is_profiled = profile_into(run, &program, method->once, error);
    const struct user_program plain = program_of(&project, argv, NULL);
    return program_write_last(&plain, &no_change, is_profiled ? error : NULL) && is_profiled &&
           session_present(session, run, error);
}

const struct command profile_command = {
    .name = "profile",
    .summary = "show where any program spends its time on maps, divisions and calls",
    .topic = TOPIC_OWN,
    .operands = "-- PROGRAM [ARGUMENT...]",
    .description =
        "Samples an unedited program, with its threads and child processes. It names each busy "
        "division with its divisors, each busy indirect call with its targets, the maps that it "
        "knows, and the busiest other functions. With --build, it adds the debug information "
        "itself. " PROGRAM_CAUTION,
    .examples =
        (const char *const[]){"lab profile -- gawk -f count.awk",
                              "lab profile --build=make --out=profile -- ./app input", NULL},
    .groups = (const struct flag_group *const[]){&flags, &program_flags, &output_flags, NULL},
    .generates_code = true,
    .run = run,
};
