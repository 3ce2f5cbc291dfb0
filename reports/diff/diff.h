/*
 * What changed between two saved runs. Times drift from one process to the next, so they are never
 * compared: only digests, counts, and ratios that were measured within one run.
 */
#pragma once

#include "reports/finding.h"
#include "reports/formats/format.h"

/* The worst come first. */
enum change_kind {
    CHANGE_SLOWER,
    CHANGE_FASTER,
    CHANGE_OTHER,
    CHANGE_ADDED,
    CHANGE_REMOVED,
    CHANGE_KINDS
};
extern const char *const change_names[CHANGE_KINDS];

struct change {
    enum change_kind kind;
    char *place, *variant;
    char *measure;        /* its path in the JSON; NULL for a variant that came or went */
    char *before, *after; /* in words */
    double factor;        /* after over before; NAN where that means nothing */
};

struct diff {
    double threshold;     /* a fraction; smaller changes are neither slower nor faster */
    uint32_t compared;    /* results that both runs have, on the same inputs */
    uint32_t stopped;     /* those of them that neither run could time */
    uint32_t unfinished;  /* those for which either run had too little time */
    bool could_be_slower; /* some have fingerprints, counts of work or ratios in both */
    uint32_t counts[CHANGE_KINDS];
    GPtrArray *changes;
    struct findings *warnings;
    GPtrArray *unjudged; /* "trial: variant", where the code changed and nothing says how much */
    GPtrArray *left_out; /* the trials whose inputs differ */
    const GPtrArray *defaults;
};

/* `defaults` are pairs: the value of each axis in a run that is older than the axis. */
struct diff *diff_new(const struct run *old, const struct run *new, double threshold,
                      const GPtrArray *defaults);
void diff_free(struct diff *diff);
typedef struct diff Diff;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diff, diff_free)

/* Whether a variant's code is what it was in the earlier run. */
enum code { CODE_UNKNOWN, CODE_SAME, CODE_CHANGED };
enum code code_of(const struct result *old, const struct result *new);
/* False for a figure that a repeated run need not repeat. */
bool count_differs(const struct result *old, const struct result *new, enum figure figure);

/* A way to write a diff out. */
struct diff_format {
    const char *name, *summary;
    void (*write)(GString *out, const struct diff *diff, struct style style);
};

extern const struct diff_format diff_formats[]; /* ends with a NULL name */
