/* The findings of the study `pitfalls`. */
#pragma once

#include "reports/findings/studies/study.h"

/* The pitfalls whose careless number is simply a candidate's time. */
enum mistake {
    MISTAKE_DEAD_CODE,
    MISTAKE_FOLDING,
    MISTAKE_NO_WARM_UP,
    MISTAKE_ONE_KEY,
    MISTAKE_COUNT
};
struct pitfall_mistake {
    enum mistake mistake;
    const struct result *careless, *careful;
};
extern const struct finding_kind pitfall_mistake;

/* The ratios of single runs of the same code. */
struct pitfall_one_sample {
    const struct result *result;
    double lowest, highest;
    uint32_t misleading, pairs;
};
extern const struct finding_kind pitfall_one_sample;

struct pitfall_sequential {
    const struct result *sequential, *interleaved;
};
extern const struct finding_kind pitfall_sequential;

struct pitfall_alignment {
    const struct result *best, *worst, *averaged;
    double ratio; /* the worst's time over the best's; NAN unless it is clearly slower */
};
extern const struct finding_kind pitfall_alignment;

struct pitfall_neighbour {
    const struct result *alone, *beside;
};
extern const struct finding_kind pitfall_neighbour;

struct pitfall_tail {
    const struct result *result;
};
extern const struct finding_kind pitfall_tail;
