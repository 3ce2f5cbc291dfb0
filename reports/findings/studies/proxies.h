/* The findings of the study `proxies`. A ratio is the slower result's time over the faster's. */
#pragma once

#include "reports/findings/studies/study.h"

/* How often a count picks the faster of two results whose times clearly differ. */
struct proxies_score {
    enum figure count;
    uint32_t pairs, right, wrong;
};
extern const struct finding_kind proxies_score;

struct proxies_equal_counts {
    const struct result *faster, *slower;
    double ratio;
};
extern const struct finding_kind proxies_equal_counts, proxies_counts_hold;

struct proxies_fewer_instructions {
    const struct result *faster, *slower;
    double ratio;
};
extern const struct finding_kind proxies_fewer_instructions;

struct proxies_instructions_hold {
    const struct trial *trial;
};
extern const struct finding_kind proxies_instructions_hold;
