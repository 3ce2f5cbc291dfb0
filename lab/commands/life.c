#include "lab/command.h"
#include "lab/experiment.h"
#include "lab/options/memory.h"
#include "lab/options/output.h"

static bool run(struct session *session, GError **error)
{
    return experiment_command(session, (const char *const[]){"life", NULL}, error);
}

const struct command life_command = {
    .name = "life",
    .summary = "time variants in the full simulation",
    .topic = TOPIC_MEASURE,
    .description = "Times variants in the Game of Life, after checking each against a reference.",
    .examples =
        (const char *const[]){"lab life --gens=1000",
                              "lab life --spec=jit --hash=mod,xxh3 --index=fib,low",
                              "lab life --pattern=soup:256 --gens=30 --rule=B36/S23 --once", NULL},
    .groups = (const struct flag_group *const[]){&pattern_flags, &axis_flags, &method_flags,
                                                 &memory_flags, &seed_flags, &output_flags, NULL},
    .generates_code = true,
    .run = run,
};
