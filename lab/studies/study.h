/*
 * Ready-made experiments. A study is a question, the parts that measure it, and a function that
 * reads the answer from the results. A new one is a file here and a row in study.c.
 */
#pragma once

#include "lab/catalogue.h"
#include "reports/results.h"
#include "workloads/workload.h"

/* One variant of a part, for where the variants are not a product of axes. */
struct entrant {
    const char *name;
    const char *flags; /* added to the part's */
    /* If given, the entrant has a job of its own, made from this workload and all its flags. */
    const struct workload *workload;
};

struct lineup;
typedef bool part_measure(struct lineup *lineup, struct experiment *experiment, GError **error);

/* What becomes one trial. */
struct part {
    const char *name;
    const char *where; /* completes "3x faster ..."; NULL for the workload's own words */
    const struct workload *workload;
    const char *flags;              /* as a user would type them; --spec is jit unless given */
    const struct entrant *entrants; /* the baseline first; NULL for the product of the flags */
    double max_time;                /* of its rounds, in seconds */
    bool instructions, tails;
    part_measure *measure; /* NULL for paired rounds. Such a part goes to one shard, whole. */
};

struct study {
    const char *name, *question;
    const struct part *parts; /* ends with a NULL name, as entrants do */
    double seconds;           /* that it takes on two cores, roughly; only for the time left */
    /* Adds findings. Any trial, result or figure may be missing, as in a shard. */
    void (*conclude)(struct experiment *experiment);
};

extern const struct study *const studies[]; /* ends with NULL */
extern const struct study division_study, inlining_study, hashes_study, tables_study, fusion_study,
    reserve_study, proxies_study, pitfalls_study;
catalogue study_at;

/* NULL if there is none. */
const struct study *study_named(const char *name);
/* Replaces a study's findings with what its results show. Other experiments are left alone. */
void study_conclude(struct experiment *experiment);
