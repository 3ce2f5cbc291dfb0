/* Tables that grow, against tables that start large enough and tables that start far too large. */
#include "lab/studies/results.h"
#include "lab/studies/study.h"
#include "reports/findings/studies/tables.h"

static const struct variant variants[] = {
    [ROOM_NONE] = {"growing", .reserve = 0},
    /* The least room in which neither table grows. */
    [ROOM_RIGHT] = {"right size", .reserve = 1024},
    [ROOM_TOO_MUCH] = {"too much", .reserve = 16384},
    {0},
};

static const struct part parts[] = {
    {"life", NULL, {&life_workload, {.generations = 300}}, variants, .max_time = 5, .tails = true},
    {0},
};

static void conclude(struct experiment *experiment)
{
    const struct trial *life = trial_named(experiment, "life");
    for (enum room room = 0; room < ROOM_COUNT; room++) {
        const struct result *result = timed_result(life, variants[room].name);
        if (result)
            FINDING_ADD(experiment->findings, reserve_outcome, room, result);
    }
}

const struct study reserve_study = {
    .name = "reserve",
    .question = "Is it better to let a table grow or to reserve room, and what if it is too much?",
    .parts = parts,
    .seconds = 7,
    .conclude = conclude,
};
