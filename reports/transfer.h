/* What became of a difference between one workload and another. */
#pragma once

#include "reports/words.h"

enum transfer {
    TRANSFER_HOLDS,
    TRANSFER_SHRINKS,
    TRANSFER_VANISHES,
    TRANSFER_REVERSES,
    TRANSFER_APPEARS,
    TRANSFER_INCONCLUSIVE,
    TRANSFER_COUNT,
};
extern const char *const transfer_names[TRANSFER_COUNT];

/* One candidate's results in two trials. */
enum transfer transfer_between(const struct result *from, const struct result *to);
/* The same by name, in two trials that both have the variant; a stopped baseline tells nothing. */
enum transfer transfer_of(const char *variant, const struct trial *from, const struct trial *to);
/* "the gain shrinks", "a loss appears" */
struct words words_transfer(enum transfer transfer, const struct result *from,
                            const struct result *to);

/* The trial that the others are carried over to: the last, unless all have one workload. */
const struct trial *transfer_target(const struct experiment *experiment);
/* Spearman's, over the variants that both could rank, but for `left_out`; NAN if there is none. */
double rank_correlation(const struct trial *from, const struct trial *to, const char *left_out);
