#include "lab/command.h"
#include "lab/experiment.h"
#include "lab/options/memory.h"
#include "lab/options/output.h"
#include "lab/options/shard.h"
#include "lab/options/trace.h"

static const struct flag_group flags = {
    "Workloads",
    (const struct flag[]){{"on", "LIST",
                           "what to time (default hash,table,life; with --trace, hash,replay)",
                           workload_at},
                          {0}},
};

/* Whether `all` includes the workload: a replay needs a trace, and Life cannot have text keys. */
static bool can_run(const struct workload *workload, const struct arguments *arguments)
{
    if (workload->needs & NEEDS_TRACE)
        return trace_path(arguments) != NULL;
    return !(workload->needs & NEEDS_PATTERN) ||
           !g_str_equal(arguments_text(arguments, "key-type", ""), "text");
}

static char **workload_names(const struct arguments *arguments, GError **error)
{
    const char *usual = trace_path(arguments)                ? "hash,replay"
                        : can_run(&life_workload, arguments) ? "hash,table,life"
                                                             : "hash,table";
    if (!g_str_equal(arguments_text(arguments, "on", usual), "all"))
        return arguments_names(arguments, "on", usual, workload_at, error);
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    for (const struct workload *const *workload = workloads; *workload; workload++)
        if (can_run(*workload, arguments))
            g_strv_builder_add(names, (*workload)->name);
    return g_strv_builder_end(names);
}

static bool run(struct session *session, GError **error)
{
    if (!trace_settle_flags(session->arguments, error))
        return false;
    g_auto(GStrv) names = workload_names(session->arguments, error);
    return names && experiment_command(session, (const char *const *)names, error);
}

const struct command compare_command = {
    .name = "compare",
    .summary = "time the same variants on several workloads, side by side",
    .topic = TOPIC_MEASURE,
    .description = "Times the same variants on several workloads, and says what became of each "
                   "difference between the first workload and the last.",
    .examples =
        (const char *const[]){"lab compare", "lab compare --rem=div,reciprocal",
                              "lab compare --on=hash,life --spec=jit --hash=xxh3,xor", NULL},
    .groups = (const struct flag_group *const[]){&flags, &axis_flags, &key_flags, &kernel_flags,
                                                 &pattern_flags, &trace_flags, &method_flags,
                                                 &memory_flags, &seed_flags, &output_flags,
                                                 &shard_flags, NULL},
    .generates_code = true,
    .run = run,
};
