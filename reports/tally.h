/* How a run's candidates fared, for gates and headlines. */
#pragma once

#include "reports/rows.h"

/* A result's status and verdict as one. The worst come first. */
enum standing {
    STANDING_FAILED,
    STANDING_SLOWER,       /* or stopped as pathological, where the baseline was not */
    STANDING_INCONCLUSIVE, /* or unfinished */
    STANDING_FASTER,
    STANDING_SAME,
    STANDING_UNJUDGED, /* a baseline or its very code, or a run that compares nothing */
    STANDING_COUNT,
};
extern const char *const standing_names[STANDING_COUNT];

enum standing standing_of(const struct trial *trial, const struct result *result);

struct tally {
    uint32_t counts[STANDING_COUNT];
    uint32_t judged;
};

struct tally tally_of(const struct run *run);
struct tally tally_of_trial(const struct trial *trial);
/* Whether any result has a verdict or a problem to show. */
bool trial_has_verdicts(const struct trial *trial);
/* "1 slower, 2 faster", or NULL if nothing was judged. */
char *tally_words(struct tally tally);
