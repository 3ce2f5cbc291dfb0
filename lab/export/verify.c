#include "lab/export/verify.h"

#include <errno.h>
#include <unistd.h>

#include "lab/console.h"
#include "lab/export/check.h"
#include "lab/export/driver.h"
#include "lab/measure/rounds.h"
#include "lab/measure/verify.h"
#include "lab/options/inputs.h"
#include "reports/words.h"

enum { BY_JIT, WITHOUT_FLAGS, WITH_AVX2, CONTENDERS };

struct tool {
    const char *folder;
    char **argv;
};

static bool execute(void *context, GError **error)
{
    const struct tool *tool = context;
    g_setenv("TMPDIR", tool->folder, true);
    if (chdir(tool->folder) == 0)
        execvp(tool->argv[0], tool->argv);
    return lab_fail(error, "cannot run '%s': %s", tool->argv[0], g_strerror(errno));
}

static const char *compiler_name(void)
{
    const char *chosen = g_getenv("CC");
    return chosen && *chosen ? chosen : "cc";
}

/* Runs the compiler in the scratch folder. `words` ends with NULL. */
static bool compile(const struct session *session, const char *const *words, GError **error)
{
    g_auto(GStrv) compiler = NULL;
    g_autofree char *found = g_shell_parse_argv(compiler_name(), NULL, &compiler, NULL)
                                 ? g_find_program_in_path(compiler[0])
                                 : NULL;
    if (!found)
        return lab_fail(error, "the compiler '%s' was not found; install it, or name another in CC",
                        compiler_name());
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, found);
    g_strv_builder_addv(builder, (const char **)compiler + 1);
    g_strv_builder_add(builder, "-O2");
    g_strv_builder_addv(builder, (const char **)words);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    struct tool tool = {session->scratch, argv};
    if (child_run(&(struct child){.work = execute, .context = &tool}, error))
        return true;
    g_prefix_error(error, "the header does not compile with %s: ", compiler_name());
    return false;
}

static const char *isa_flag(size_t contender)
{
    return contender == WITH_AVX2 ? EXPORT_AVX2_FLAG : NULL;
}

static size_t contenders_for(const struct export *export)
{
    return export->variant.isa == ISA_AVX2 ? CONTENDERS : WITH_AVX2;
}

static bool check_model(const struct export *export, struct session *session, GError **error)
{
    progress_show(&session->progress, "checking the header against a model");
    g_autofree char *source = export_write_check(export, 1, session->seed, session->scratch, error);
    if (!source)
        return false;
    for (size_t i = WITHOUT_FLAGS; i < contenders_for(export); i++) {
        const char *const words[] = {"-Wall", "-Wextra", "-Werror",   "check.c",
                                     "-o",    "check",   isa_flag(i), NULL};
        if (!compile(session, words, error))
            return false;
        struct tool check = {session->scratch, (char *[]){(char *)"./check", NULL}};
        if (!child_run(&(struct child){.work = execute, .context = &check}, error)) {
            g_prefix_error(error, "the header disagrees with the model: ");
            return false;
        }
    }
    progress_clear(&session->progress);
    console_say("the header compiles without warnings under %s, and agrees with the model",
                compiler_name());
    return true;
}

/* The copies start at the same offsets in a cache line as the JIT's. */
static bool compile_header(const struct session *session, struct contender *contender,
                           size_t number, GError **error)
{
    for (uint32_t i = 0; i < ALIGNMENTS; i++) {
        g_autofree char *name = g_strdup_printf("header-%zu-%u.so", number, i);
        g_autofree char *entry = g_strdup_printf("-fpatchable-function-entry=%u,%u",
                                                 i * ALIGNMENT_STEP, i * ALIGNMENT_STEP);
        contender->timed[i].path = g_build_filename(session->scratch, name, NULL);
        const char *const words[] = {"-shared", "-fPIC", "-falign-functions=64", entry, "driver.c",
                                     "-o",      name,    isa_flag(number),       NULL};
        if (!compile(session, words, error))
            return false;
    }
    return true;
}

static bool compile_jit(const struct session *session, struct contender *jit, GError **error)
{
    const struct build build = {.variant = &jit->variant, .program = job_program(jit->job)};
    struct build *builds[ALIGNMENTS + 1] = {&jit->counting};
    jit->counting = build;
    jit->counting.kind = BUILD_COUNTING;
    for (uint32_t i = 0; i < ALIGNMENTS; i++) {
        jit->timed[i] = build;
        jit->timed[i].alignment = i;
        builds[i + 1] = &jit->timed[i];
    }
    compile_builds(builds, G_N_ELEMENTS(builds), session->scratch, NULL, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(builds); i++)
        if (builds[i]->problem)
            return lab_fail(error, "the JIT's build did not compile: %s", builds[i]->problem);
    return true;
}

static bool compile_contenders(const struct export *export, struct contest *contest, GError **error)
{
    struct contender *jit = &contest->contenders[BY_JIT];
    progress_show(&contest->session->progress, "compiling the table kernel around the header");
    g_autofree char *driver = export_driver(export, job_program(jit->job));
    g_autofree char *path = g_build_filename(contest->session->scratch, "driver.c", NULL);
    if (!g_file_set_contents(path, driver, -1, error) || !compile_jit(contest->session, jit, error))
        return false;
    for (size_t i = WITHOUT_FLAGS; i < contest->count; i++) {
        contest->contenders[i].counting.path = g_strdup(jit->counting.path); /* the same probes */
        if (!compile_header(contest->session, &contest->contenders[i], i, error))
            return false;
    }
    return true;
}

static bool report_times(const struct contest *contest, GError **error)
{
    progress_clear(&contest->session->progress);
    console_say("timed on %s", contest->contenders[BY_JIT].job->title);
    for (size_t i = 0; i < contest->count; i++) {
        const struct result *result = contest->contenders[i].result;
        const struct words time = words_time(result->figures[FIGURE_NS_PER_UNIT]);
        if (result->status == STATUS_FAILED)
            return lab_fail(error, "%s failed: %s", result->variant, result->texts[TEXT_PROBLEM]);
        if (!result_has(result, FIGURE_RATIO) || !*time.text)
            console_say("  %s: not timed: %s", result->variant,
                        result->texts[TEXT_PROBLEM] ? result->texts[TEXT_PROBLEM]
                                                    : "there was no round; raise --max-time");
        else if (i == BY_JIT)
            console_say("  %s: %s an operation", result->variant, time.text);
        else
            console_say("  %s: %s, %s of the JIT's time: %s", result->variant, time.text,
                        words_ratio(result).text, words_verdict(result).text);
    }
    return true;
}

static bool run_contest(const struct export *export, struct contest *contest, GError **error)
{
    if (!compile_contenders(export, contest, error))
        return false;
    for (size_t i = 0; i < contest->count; i++)
        if (!verify(contest, &contest->contenders[i], error))
            return false;
    if (!rounds_run(contest, error) || !report_times(contest, error))
        return false;
    if (export->variant.key_type == KEY_TEXT && !export->borrows_keys)
        console_say("the header also copies and frees its keys; with --borrow-keys it does only "
                    "what the JIT's build does");
    return true;
}

static bool time_against_jit(const struct export *export, struct session *session, struct job *job,
                             struct method method, GError **error)
{
    g_autoptr(Run) run = run_new();
    struct trial *trial = experiment_add_trial(run_add_experiment(run));
    trial->name = g_strdup("export");
    struct contender contenders[CONTENDERS];
    struct contest contest = {.session = session,
                              .method = method,
                              .contenders = contenders,
                              .count = contenders_for(export),
                              .trial = trial};
    contest.method.comparisons = (uint32_t)contest.count - 1;
    for (size_t i = 0; i < contest.count; i++) {
        g_autofree char *name = i == BY_JIT
                                    ? g_strdup("the JIT's build")
                                    : g_strjoin(" ", compiler_name(), "-O2", isa_flag(i), NULL);
        struct result *result = trial_add_result(trial, name);
        contenders[i] = (struct contender){
            .name = result->variant, .variant = export->variant, .job = job, .result = result};
    }
    const bool timed = run_contest(export, &contest, error);
    for (size_t i = 0; i < contest.count; i++) {
        build_clear(&contenders[i].counting);
        for (size_t j = 0; j < ALIGNMENTS; j++)
            build_clear(&contenders[i].timed[j]);
    }
    return timed;
}

bool export_verify(const struct export *export, struct session *session, GError **error)
{
    struct method method;
    g_auto(LoadedInputs) loaded = {0};
    if (!method_from_flags(session->arguments, &method, error) ||
        !inputs_load(&loaded, session->arguments, session->seed, table_workload.needs, error))
        return false;
    if (loaded.sizes->len > 1)
        return usage_fail(error, "--size: --verify times one size; give one");
    g_autoptr(Job) job = job_new(&table_workload, &loaded.inputs, error);
    return job && compile_check_tools(session->scratch, error) &&
           check_model(export, session, error) &&
           time_against_jit(export, session, job, method, error);
}
