/* The one timer: paired rounds of any subjects. docs/method.md gives the reasons. */
#pragma once

#include "lab/measure/timer/stopwatch.h"
#include "lab/progress.h"
#include "reports/statistics.h"

/* What malloc holds when a run begins, so that no run inherits anything from an earlier one. */
enum heap {
    HEAP_USUAL, /* none was asked for; to the timer it is warm */
    HEAP_WARM,  /* the pages that a run needs are mapped before it begins */
    HEAP_COLD,  /* a run gets them from the system, as a program does once */
};

struct method {
    bool once;
    bool only_times;     /* no counting build is made, which halves the compiling */
    bool tails;          /* also time Life generation by generation, in a pass of its own */
    bool instructions;   /* also count instructions, with Callgrind and with the processor */
    uint64_t rounds;     /* 0: until there is a verdict */
    double max_time;     /* in seconds; 0 if none was given */
    double patience;     /* seconds after which a trial that has had a real look ends; 0: usual */
    uint64_t max_probes; /* 0: in proportion to the operations */
    uint64_t max_memory;
    enum heap heap;
    enum clock clock;     /* for programs */
    double threshold;     /* in percent, the smallest difference that is called; 0: the usual */
    uint32_t comparisons; /* in the whole run; they share its rate of false calls */
};

/* What measuring needs from the process around it. */
struct workspace {
    const char *scratch; /* a folder that is removed afterwards */
    const char *out;     /* a folder for profiles to keep, or NULL */
    uint64_t seed;
    struct progress progress;
};

/* One of `count` equal parts of a run. */
struct slice {
    uint32_t index, count;
};

/* Something to time: generated code, a peer, a program. Its own struct begins with this. */
struct subject {
    struct result *result;
    uint32_t copies;           /* of its code, all of which run in every round */
    uint64_t work;             /* units in one run */
    uint64_t digest;           /* that every run must give */
    const char *digest_advice; /* optional: follows the message for a wrong one */

    /* From a first run, or 0. */
    double run_ns;     /* the CPU time of its timed part */
    double attempt_ns; /* the wall time of all of it */
    bool keeps_state;  /* so only its first run in a process sets up */

    /* Optional: how finely a run can be cut without changing its time. */
    uint32_t most_slices; /* each of which may be run by another copy */
    uint32_t most_turns;  /* between which other subjects run */

    /* Optional. It is called in a child process, from which each subject gets one of its own. */
    bool (*load)(struct subject *subject, uint32_t copy, GError **error);
    /* Sets up, reads its own clock around the timed part, and gives the digest. */
    bool (*run)(struct subject *subject, uint32_t copy, struct timing *timing, uint64_t *digest,
                GError **error);
    /* The same for one slice, if runs can be cut. The first sets up, and the last gives the digest.
     */
    bool (*run_slice)(struct subject *subject, uint32_t copy, struct slice slice,
                      struct timing *timing, uint64_t *digest, GError **error);
};

/*
 * Times the subjects whose status is ok, and gives each its verdict against the first. One that
 * fails is a result and not an error. `label` is for the line of progress.
 */
bool timer_run(const GPtrArray *subjects, const struct method *method, struct workspace *workspace,
               const char *label, GError **error);

/* The fewest rounds that can give a verdict. */
uint64_t timer_least_rounds(const struct method *method);

/* One run, which must give the subject's digest. */
bool subject_run(struct subject *subject, uint32_t copy, struct timing *timing, GError **error);
bool subject_check_digest(const struct subject *subject, uint64_t digest, GError **error);

/* Call once in a process that will time, before it sets anything up. */
void heap_prepare(enum heap heap);
/* Gives all free memory back to the system, and returns how many bytes that was. */
size_t heap_release(void);
/* Leaves so many bytes free and mapped. */
void heap_warm(size_t bytes);
