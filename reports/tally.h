/* How a run's candidates fared, for gates and headlines. */
#pragma once

#include "reports/results.h"

/* A result's status and verdict as one. The worst come first. */
enum standing {
    STANDING_FAILED,
    STANDING_SLOWER, /* or stopped as pathological */
    STANDING_INCONCLUSIVE,
    STANDING_FASTER,
    STANDING_SAME,
    STANDING_UNJUDGED, /* a baseline, or a run that compares nothing */
    STANDING_COUNT,
};
extern const char *const standing_names[STANDING_COUNT];

/* A result with all that it belongs to. */
struct row {
    const struct experiment *experiment;
    const struct trial *trial;
    const struct result *result;
};

/* A GArray of struct row: every result, in order. */
GArray *run_rows(const struct run *run);
#define row_at(rows, i) (&g_array_index(rows, struct row, i))
/* "life", or "study/life" in a study. */
char *row_place(const struct row *row);

enum standing standing_of(const struct trial *trial, const struct result *result);

struct tally {
    uint32_t counts[STANDING_COUNT];
    uint32_t judged;
};

struct tally tally_of(const struct run *run);
/* "1 slower, 2 faster", or NULL if nothing was judged. */
char *tally_words(struct tally tally);
