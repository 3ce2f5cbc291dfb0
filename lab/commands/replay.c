#include "lab/command.h"

static bool run(struct session *session, GError **error)
{
    return session_compare(session, SPEC_BOTH, (const struct workload *[]){&replay_workload, NULL},
                           error);
}

const struct command replay_command = {
    .name = "replay",
    .summary = "time variants on the operations that your program recorded",
    .topic = TOPIC_OWN,
    .operands = "TRACE",
    .description = "Times variants on a trace, after checking each against a model map. Record "
                   "one with lab_trace.h, or with lab life --record.",
    .examples = (const char *const[]){"lab replay app.trace",
                                      "lab replay app.trace --spec=jit --hash=xxh3 --table=all",
                                      "lab replay app.trace --map=1 --first=1000000", NULL},
    .groups = (const struct flag_group *const[]){&trace_flags, &axis_flags, &method_flags, &why_flags,
                                                 &memory_flags, &seed_flags, &output_flags,
                                                 &shard_flags, &base_flags, NULL},
    .generates_code = true,
    .run = run,
};
