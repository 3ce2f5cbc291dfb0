/*
 * Records a program, predicts from replays of its busy sites what another table would gain, and
 * checks that in the program itself. docs/programs.md gives the reasons.
 */
#pragma once

#include "lab/prediction/prediction.h"
#include "lab/programs/subject.h"
#include "workloads/traces/trace.h"

/* A library's table that can take the place of std::unordered_map. */
struct replacement {
    const char *peer;             /* that stands for it in a replay */
    const char *map, *set, *hash; /* its templates */
    const char *map_header, *set_header;

    bool is_flat; /* so its entries move */
};
enum { REPLACEMENTS = 3 };
extern const struct replacement replacements[REPLACEMENTS];

enum { MOST_SITES = 4 };

struct tuned_site {
    const struct trace_site *site;
    uint64_t number; /* in the trace, from 1 */
    const struct trial *replay;
    struct prediction predictions[REPLACEMENTS];
};

struct swap {
    const struct replacement *replacement;
    const struct tuned_site *sites[MOST_SITES + 1]; /* the costliest first; ends with NULL */
    struct program_subject *program;                /* NULL unless it was promising */
    bool is_read_first; /* the table's headers come before the program's own */
};

struct tune {
    struct project project;
    struct method method;
    char **argv;
    char **with;      /* the replacements to consider */
    bool is_insisted; /* they are tried at the busiest site, even if that promises nothing */
    struct run *run;
    struct experiment *experiment; /* from the kernel to the program, with all the findings */

    char *trace;
    GPtrArray *sites; /* struct trace_site, the busiest first */
    struct program_subject *baseline;
    struct tuned_site replayed[MOST_SITES + 1]; /* the costliest first; ends with no site */
    struct own_table own;                       /* for the costliest site; it may have no result */
    struct swap swaps[REPLACEMENTS];
    struct swap *best; /* that was faster, gave the same output and passed ASan; or NULL */
};

/* A swap that would save less of the program's time is not tried. */
static const double LEAST_SAVING = 0.02;
/* Nor is a site with less than this, since no gain there could reach the threshold. */
double tune_least_share(const struct tune *tune);

/* The steps, in order. */
bool tune_predict(struct tune *tune, GError **error);
bool tune_swap(struct tune *tune, GError **error);
/* If programs were timed, puts a kernel on the busiest site's keys before its replay. */
void tune_add_kernel(struct tune *tune);
void tune_advise(const struct tune *tune);

struct prediction swap_prediction(const struct swap *swap);
/* The program's time over the baseline's. */
double swap_measured(const struct swap *swap);
