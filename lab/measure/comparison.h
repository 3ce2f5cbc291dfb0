/*
 * One trial being measured: compile every contender, verify it, then time all in paired rounds.
 * Generated code only ever runs in child processes.
 */
#pragma once

#include "lab/options/method.h"
#include "lab/session.h"
#include "workloads/workload.h"

struct contender {
    const char *name;
    struct variant variant;
    struct job *job; /* usually the same for all */

    struct result *result;
    struct build timed[ALIGNMENTS], counting;
    uint64_t digest;    /* that every run must give */
    double verified_ns; /* the wall time of one attempt, set-up included */
    double run_ns;      /* the CPU time of its timed part */
};

struct contest {
    struct session *session;
    struct method method;
    struct contender *contenders; /* the baseline first; only name, variant and job are set */
    size_t count;
    struct trial *trial;
};

/* Adds the trial `name` to the experiment. A contender that fails is a result and not an error. */
bool contest_run(struct contest *contest, struct experiment *experiment, const char *name,
                 GError **error);

/* The same without timing: it only verifies and counts, and calls `counted` after each one. */
bool contest_count(struct contest *contest, struct experiment *experiment, const char *name,
                   void (*counted)(struct contender *contender), GError **error);

/* Adds a trial that describes the job and has no results yet. */
struct trial *trial_of_job(struct experiment *experiment, const char *name, const struct job *job);

/* Takes a contender out of the running. */
void contender_stop(struct contender *contender, enum status status, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
