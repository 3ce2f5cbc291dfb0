/*
 * What any study can find, and what `lab noise` does. The other headers here have each study's own
 * findings. In those, a result is NULL where it was not measured, as in a shard.
 */
#pragma once

#include "reports/finding.h"

extern const struct finding_kind study_unanswered;

struct study_lacks_rounds {
    const char *study;
    uint32_t undecided, comparisons;
};
extern const struct finding_kind study_lacks_rounds;

/* The variant against itself. */
struct noise_of_twin {
    const struct result *twin;
    double typical_error; /* of one round, as a share */
};
extern const struct finding_kind noise_of_twin;

extern const struct finding_kind noise_false_call;

struct noise_unresolved {
    double largest_percent;
};
extern const struct finding_kind noise_unresolved;

/* The smallest planted slowdown that was found, with none missed above it. */
struct noise_resolution {
    double percent;
    const struct result *result;
};
extern const struct finding_kind noise_resolution;

/* ---- Phrases that the studies share ---- */

/* ", though 2 others are not clearly slower", or nothing. */
struct words words_rivals(uint32_t rivals);
/* What became of a candidate's difference between two trials: "the gain shrinks". */
struct words words_transfer_between(const struct result *from, const struct result *to);
/* The same as a field: "shrinks". */
json_t *field_of_transfer(const struct result *from, const struct result *to);
