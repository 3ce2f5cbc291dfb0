#include "lab/pick/pick.h"

#include "lab/command.h"

static const double DEFAULT_SECONDS = 60;

static const struct flag_group flags = {
    "Searching",
    .flags =
        (const struct flag[]){
            {"max-time", "SECONDS", "for everything, reading and compiling included (default 60)",
             NULL},
            {"rounds", "N", "the most rounds in the final (default 60)", NULL},
            {0},
        },
};

static void pick_clear(struct pick *pick)
{
    space_clear(&pick->space);
    for (enum scale scale = 0; scale < SCALES; scale++)
        g_clear_pointer(&pick->tracks[scale].job, job_free);
}
typedef struct pick Pick;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pick, pick_clear)

static bool check_flags(const struct session *session, GError **error)
{
    static const char *const of_keys[] = {"keys", "mix", "size", "ops"};
    const struct request *request = &session->options.request;
    for (size_t i = 0; i < G_N_ELEMENTS(of_keys); i++)
        if (request->sources.trace_file && arguments_has(session->arguments, of_keys[i]))
            return usage_fail(error, "a trace has its own keys and operations; give it or --%s",
                              of_keys[i]);
    if (request->sizes->len > 1)
        return usage_fail(error, "--size: pick takes one size; run it once for each");
    return session->options.output.gate == GATE_NONE ||
           usage_fail(error, "pick has no baseline to guard; use --fail-on with `lab replay` or "
                             "`lab micro`");
}

/* The inputs are freed before the search, since every process that it starts would copy them. */
static bool make_jobs(struct pick *pick, GError **error)
{
    const struct sources *sources = &pick->request->sources;
    const struct workload *workload = sources->trace_file ? &replay_workload : &table_workload;
    const struct candidate *any = pick->space.candidates->pdata[0];
    g_auto(Inputs) inputs = {0};
    progress_show(&pick->workspace->progress, "pick: reading");
    return inputs_load(&inputs, sources, any->variant.key_type, pick->workspace->seed,
                       workload->needs, error) &&
           pick_size_jobs(pick, workload, &inputs, error);
}

static bool run(struct session *session, GError **error)
{
    const double started = pick_clock();
    const struct request *request = &session->options.request;
    g_autoptr(Run) run = session_new_run(session);
    g_auto(Pick) pick = {request, &session->workspace, run_add_experiment(run), request->method};
    if (!check_flags(session, error) || !space_make(&pick.space, &request->matrix, error) ||
        !compile_check_tools(session->workspace.scratch, error))
        return false;
    pick.deadline = started + (pick.method.max_time > 0 ? pick.method.max_time : DEFAULT_SECONDS);

    g_autoptr(GPtrArray) finalists = g_ptr_array_new();
    if (!make_jobs(&pick, error))
        return false;
    pick_check_user_code(&pick);
    if (!pick_search(&pick, error) || !pick_run_final(&pick, finalists, error))
        return false;
    pick_advise(&pick, finalists);
    return session_present(session, run, error);
}

const struct command pick_command = {
    .name = "pick",
    .summary = "find the best variant for your keys or your trace",
    .topic = TOPIC_OWN,
    .operands = "[TRACE]",
    .description = "Searches hash, index, table and load factor, confirms the best few on fresh "
                   "rounds, and prints the command that exports the winner. Each of those four "
                   "flags is 'all' unless you restrict it; the other axes take one value.",
    .examples =
        (const char *const[]){"lab pick app.trace", "lab pick --keys=ids.txt --mix=hit=9,miss=1",
                              "lab pick --keys=words.txt --key-type=text --max-time=20",
                              "lab pick app.trace --hash=my.c:mix,xxh3 --table=linear,swiss", NULL},
    .groups = (const struct flag_group *const[]){&flags, &trace_flags, &key_flags, &kernel_flags,
                                                 &axis_flags, &pattern_flags, &memory_flags,
                                                 &seed_flags, &output_flags, NULL},
    .generates_code = true,
    .run = run,
};
