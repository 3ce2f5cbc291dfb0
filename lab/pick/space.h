/* The variants that `lab pick` chooses among: each pair of hash and index, in each shape of table.
 */
#pragma once

#include "jit/compile.h"
#include "lab/options/arguments.h"

enum outcome {
    OUTCOME_UNTRIED,
    OUTCOME_TIMED,
    OUTCOME_TOO_SLOW, /* stopped, once it had clearly lost */
    OUTCOME_TOO_LARGE,
    OUTCOME_FAILED,
};

/* What a few runs of one build showed. It is good for ranking, and is never reported. */
struct screening_result {
    enum outcome outcome;
    double ns;                           /* the CPU time of the fastest run */
    double bytes;                        /* at the peak */
    double first_seconds, again_seconds; /* on the wall: the first attempt, and a later one */
    double cpu_seconds;                  /* of all that */
};

/* A search on a large job also uses a small sample of it. */
enum scale { SCALE_SAMPLE, SCALE_FULL, SCALES };

struct candidate {
    char *name;
    struct variant variant;
    uint32_t pair, shape;
    struct build build;
    bool hides_memory; /* its table is a user's, and allocates out of the account's sight */
    struct screening_result timings[SCALES];
    char *problem; /* why it failed or was too large */
};

/* A shape is a table at a load factor. */
struct space {
    GPtrArray *candidates; /* the possible ones, by pair and then shape, the likeliest first */
    uint32_t pairs, shapes;
};

/* Axes that the user gives restrict it. Clear it even after a failure. */
bool space_make(struct space *space, const struct arguments *arguments, GError **error);
void space_clear(struct space *space);
void candidate_free(struct candidate *candidate);

/* NULL if it has a user's code. Built-in names and numbers need no quoting in a shell. */
char *candidate_export_command(const struct candidate *candidate,
                               const struct arguments *arguments);
