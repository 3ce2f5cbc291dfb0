/* The variants that `lab pick` chooses among: each pair of hash and index, in each shape of table.
 */
#pragma once

#include "jit/compile.h"
#include "lab/experiment/matrix.h"

enum outcome {
    OUTCOME_UNTRIED,
    OUTCOME_TIMED,
    OUTCOME_TOO_SLOW, /* stopped, once it had clearly lost */
    OUTCOME_TOO_LARGE,
    OUTCOME_FAILED,
};

/* What a few runs of one build showed. It is good for ranking, and is never reported. */
struct screening {
    enum outcome outcome;
    double ns;                           /* the CPU time of the fastest run */
    double bytes;                        /* at the peak */
    double first_seconds, again_seconds; /* on the wall: the first attempt, and a later one */
    double cpu_seconds;                  /* of all that */
};

/* A search on a large job also uses a small sample of it. */
enum scale { SCALE_SAMPLE, SCALE_FULL, SCALES };

struct candidate {
    struct variant variant;
    uint32_t pair, shape;
    struct build build;
    bool hides_memory; /* its table is a user's, and allocates out of the account's sight */
    struct screening screenings[SCALES];
    char *problem; /* why it failed or was too large */
};

/* A shape is a table at a load factor. */
struct space {
    GPtrArray *candidates; /* the possible ones, by pair and then shape, the likeliest first */
    uint32_t pairs, shapes;
};

enum { SEARCHED_AXES = 4 };
/* The hash and the index, then the table and the load. */
const struct axis *searched_axis(size_t index);

/* Axes that the user gives restrict it. Clear it even after a failure. */
bool space_make(struct space *space, const struct matrix *given, GError **error);
void space_clear(struct space *space);
void candidate_free(struct candidate *candidate);

/* NULL if it has a user's code. Built-in names and numbers need no quoting in a shell. */
char *candidate_export_command(const struct candidate *candidate, const struct matrix *given);
