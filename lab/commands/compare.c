#include "lab/command.h"
#include "lab/experiment.h"
#include "lab/options/memory.h"
#include "lab/options/output.h"

static const struct flag_group flags = {
    "Workloads",
    (const struct flag[]){{"on", "LIST", "what to time (default hash,table,life)", workload_at},
                          {0}},
};

static bool run(struct session *session, GError **error)
{
    g_auto(GStrv) names =
        arguments_names(session->arguments, "on", "hash,table,life", workload_at, error);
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
                                                 &pattern_flags, &method_flags, &memory_flags,
                                                 &seed_flags, &output_flags, NULL},
    .generates_code = true,
    .run = run,
};
