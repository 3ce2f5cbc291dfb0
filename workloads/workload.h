/*
 * What is timed. A workload and its inputs make a job; one run of a job on one build is an attempt.
 * A new workload is a file with a struct workload and a row in workload.c.
 */
#pragma once

#include "jit/compile.h"
#include "jit/library.h"
#include "life/patterns/pattern.h"
#include "workloads/keys/keys.h"
#include "workloads/settings.h"

enum mix_share { MIX_HIT, MIX_MISS, MIX_INSERT, MIX_ERASE, MIX_SHARES };

/* A workload takes what it needs from these and keeps no pointer to them. */
struct inputs {
    uint64_t seed;
    const struct pattern *pattern;
    uint64_t generations;
    const struct keys *keys;
    const struct keys *misses; /* real keys that the table kernel is to miss; optional */
    uint64_t operations;       /* of a kernel; 0 for its default */
    uint64_t size;             /* entries of a kernel's table; 0 for one per key */
    uint32_t mix[MIX_SHARES];  /* all 0 for the default */
    const struct trace *trace;
};

/* A workload's own job begins with this. */
struct job {
    const struct workload *workload;
    grefcount references;
    char *title;           /* the inputs, in words */
    uint64_t fingerprint;  /* of their contents */
    uint64_t work;         /* in the workload's unit */
    uint64_t entries;      /* that its table starts with, if that is the job's choice */
    uint64_t most_entries; /* that it holds at any time, if more */
    uint64_t grain;        /* a run can be cut at multiples of so much work; 0 if it cannot */
    /* Setting up costs far more than running, so an attempt should be rewound and run again. */
    bool worth_rewinding;
    bool follows_order; /* the program chose these operations by the order of its table's entries */
    struct text_store *texts; /* what its text keys point to, if it has any */
    struct job_file *file;    /* to make it again in another process */
};

struct attempt {
    const struct job *job;
    const struct library *library; /* may become another alignment of the build between runs */
    bool keep;                     /* leave the final state with the job, even from a child */
    uint64_t from, until; /* the work that `run` does: all of it, unless the job has a grain */
    void *state;
    uint64_t digest;
    uint64_t population; /* live cells, in Life */
};

enum workload_needs { NEEDS_KEYS = 1, NEEDS_PATTERN = 2, NEEDS_SIZE = 4, NEEDS_TRACE = 8 };

struct workload {
    const char *name, *summary;
    const char *unit;  /* "hash", "operation", "generation" */
    const char *where; /* completes "3x faster ..." */
    bool is_kernel;    /* isolated, as against a whole program */
    bool only_hashes;  /* it has no table, and its digest follows the hash */
    uint32_t needs;    /* enum workload_needs */

    struct job *(*prepare)(const struct inputs *inputs, GError **error);
    void (*clear)(struct job *job); /* optional */
    void (*emit)(struct generator *generator, const void *job);
    /* The right digest, from an oracle. */
    bool (*expect)(struct job *job, const struct variant *variant, uint64_t *digest,
                   GError **error);

    /* Only `run` is timed, and the digests of its parts add up. All but `run` are optional. */
    bool (*start)(struct attempt *attempt, GError **error);
    bool (*run)(struct attempt *attempt, GError **error);
    void (*conclude)(struct attempt *attempt); /* sets the digest, if `run` has not */
    bool (*rewind)(struct attempt *attempt, GError **error);
    void (*stop)(struct attempt *attempt);
};

/* With one key to a turn, a hash kernel's loop would cost as much as a fast hash. */
enum { HASHES_PER_ITERATION = 4 };

extern const struct workload *const workloads[]; /* ends with NULL */
extern const struct workload hash_workload, latency_workload, table_workload, pipeline_workload,
    batch_workload, life_workload, replay_workload;

const struct workload *workload_named(const char *name);

/* Of what was read or drawn; the numbers among the inputs are in a job's title. */
uint64_t inputs_fingerprint(const struct inputs *inputs, uint32_t needs);

struct job *job_new(const struct workload *workload, const struct inputs *inputs, GError **error);
struct job *job_ref(struct job *job);
void job_unref(struct job *job);
typedef struct job Job;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Job, job_unref)
struct program job_program(const struct job *job);

bool attempt_start(struct attempt *attempt, GError **error);
/* Rewinds an attempt that has run and was not stopped, and starts any other. */
bool attempt_start_or_rewind(struct attempt *attempt, GError **error);
void attempt_conclude(struct attempt *attempt);
void attempt_stop(struct attempt *attempt);
