/* Warnings about what the comparison of two saved runs leaves out, or cannot vouch for. */
#pragma once

#include "reports/finding.h"

struct diff_setups_differ {
    const char *difference; /* of their machines, compilers or versions */
};
extern const struct finding_kind diff_setups_differ;

struct diff_seeds_differ {
    uint64_t old_seed, new_seed;
};
extern const struct finding_kind diff_seeds_differ;

struct diff_inputs_differ {
    const char *place, *old_title, *new_title;
    bool is_content; /* the titles and the amount of work agree */
};
extern const struct finding_kind diff_inputs_differ;

struct diff_baselines_differ {
    const char *place, *old_baseline, *new_baseline;
};
extern const struct finding_kind diff_baselines_differ;

/* A figure that only one of the runs has. */
struct diff_figure_absent {
    const char *group, *name;
};
extern const struct finding_kind diff_figure_absent;

/* The runs share nothing by which a variant that finished could be slower. */
extern const struct finding_kind diff_has_no_measure;
