#include "lab/pick/pick.h"

#include "lab/command.h"
#include "lab/options/axes.h"
#include "lab/options/inputs.h"
#include "lab/options/memory.h"
#include "lab/options/output.h"
#include "lab/options/trace.h"

static const double DEFAULT_SECONDS = 60;

static const struct flag_group flags = {
    "Searching",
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

static bool check_flags(const struct arguments *arguments, GError **error)
{
    static const char *const of_keys[] = {"keys", "mix", "size", "ops"};
    for (size_t i = 0; i < G_N_ELEMENTS(of_keys); i++)
        if (trace_path(arguments) && arguments_has(arguments, of_keys[i]))
            return usage_fail(error, "a trace has its own keys and operations; give it or --%s",
                              of_keys[i]);
    if (strchr(arguments_text(arguments, "size", ""), ','))
        return usage_fail(error, "--size: pick takes one size; run it once for each");
    return !arguments_has(arguments, "fail-on") ||
           usage_fail(error, "pick has no baseline to guard; use --fail-on with `lab replay` or "
                             "`lab micro`");
}

/* The inputs are freed before the search, since every process that it starts would copy them. */
static bool make_jobs(struct pick *pick, GError **error)
{
    struct session *session = pick->session;
    const struct workload *workload =
        trace_path(session->arguments) ? &replay_workload : &table_workload;
    g_auto(LoadedInputs) loaded = {0};
    progress_show(&session->progress, "pick: reading");
    if (!inputs_load(&loaded, session->arguments, session->seed, workload->needs, error))
        return false;
    return pick_size_jobs(pick, workload, &loaded.inputs, error);
}

static bool run(struct session *session, GError **error)
{
    const double started = pick_clock();
    const struct arguments *arguments = session->arguments;
    g_autoptr(Run) run = session_new_run(session);
    g_auto(Pick) pick = {.session = session, .experiment = run_add_experiment(run)};
    if (!check_flags(arguments, error) || !output_check(session, error) ||
        !method_from_flags(arguments, &pick.method, error) ||
        !trace_settle_flags(arguments, error) || !space_make(&pick.space, arguments, error) ||
        !compile_check_tools(session->scratch, error))
        return false;
    pick.deadline = started + (pick.method.max_time > 0 ? pick.method.max_time : DEFAULT_SECONDS);

    g_autoptr(GPtrArray) finalists = g_ptr_array_new();
    if (!make_jobs(&pick, error))
        return false;
    pick_check_user_code(&pick);
    if (!pick_search(&pick, error) || !pick_run_final(&pick, finalists, error))
        return false;
    pick_advise(&pick, finalists);
    return output_present(session, run, error);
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
