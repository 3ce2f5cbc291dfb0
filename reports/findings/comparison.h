/* What any comparison of variants can find. conclusions.c decides which of these apply. */
#pragma once

#include "reports/finding.h"
#include "reports/spread.h"
#include "reports/transfer.h"

/* The time of a result that nothing was compared with. */
struct lone_time {
    const struct result *result;
};
extern const struct finding_kind lone_time;

struct best_candidate {
    const struct result *result;
};
extern const struct finding_kind best_candidate;

/* What became of one candidate's difference in a later trial. */
struct candidate_transfer {
    const struct result *from, *to;
    enum transfer transfer;
};
extern const struct finding_kind candidate_transfer;

/* The same for all the candidates that fared like this one. */
struct shared_transfer {
    struct candidate_transfer first;
    const GPtrArray *variants;
};
extern const struct finding_kind shared_transfer;

/* The part that each axis has in the result's ratio. */
struct ratio_attribution {
    const struct result *result;
};
extern const struct finding_kind ratio_attribution;

struct order_correlation {
    const struct trial *from, *to;
    double spearman;
};
extern const struct finding_kind order_correlation;

struct compile_payback {
    const struct result *result;
};
extern const struct finding_kind compile_payback;

struct hash_spread {
    enum spread spread;
    const GPtrArray *variants;
};
extern const struct finding_kind hash_spread;
