/*
 * The results of a run, as plain data. Every format and every comparison works from this alone.
 *
 *   run -> experiments (one question each) -> trials (one job each) -> results (one variant each)
 *
 * Each level owns those below it. All text is valid UTF-8, and may come from a user.
 */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "reports/texts.h"

enum status {
    STATUS_OK,
    STATUS_FAILED,
    STATUS_PATHOLOGICAL, /* stopped for its probes, which shows that it is slow */
    STATUS_UNFINISHED,   /* stopped by the clock, which shows nothing */
    STATUS_COUNT,
};
enum verdict {
    VERDICT_NONE,
    VERDICT_BASELINE,
    VERDICT_FASTER,
    VERDICT_SLOWER,
    VERDICT_SAME,
    VERDICT_INCONCLUSIVE,
    VERDICT_COUNT,
};
extern const char *const status_names[STATUS_COUNT], *const verdict_names[VERDICT_COUNT];

static inline bool verdict_differs(enum verdict verdict)
{
    return verdict == VERDICT_FASTER || verdict == VERDICT_SLOWER;
}

/* A result's numbers, series and texts. A new one is a name here and a row in results.c. */
enum figure {
    FIGURE_POPULATION,
    FIGURE_ROUNDS,
    FIGURE_CPU_MEDIAN,
    FIGURE_CPU_P95,
    FIGURE_WALL_MEDIAN,
    FIGURE_WALL_P95,
    FIGURE_NS_PER_UNIT,
    FIGURE_RATIO,
    FIGURE_RATIO_LOW,
    FIGURE_RATIO_HIGH,
    FIGURE_PREDICTED_RATIO, /* for the whole program, from a replay */
    FIGURE_COMPILE_NS,
    FIGURE_PAYBACK, /* the work after which the time saved equals the time spent compiling */
    FIGURE_OPERATIONS,
    FIGURE_HASH_CALLS,
    FIGURE_PROBES,
    FIGURE_PROBES_PER_OPERATION,
    FIGURE_REHASHES,
    FIGURE_REBUILDS,
    FIGURE_REBUILD_PROBES,
    FIGURE_TABLE_BYTES,
    FIGURE_BYTES_PER_ENTRY,
    FIGURE_BYTES_MOVED,
    FIGURE_EXECUTED_CALLS,
    FIGURE_EXECUTED_POINTER_CALLS,
    FIGURE_EXECUTED_DIVISIONS,
    FIGURE_INSTRUCTIONS, /* executed in one run, as Callgrind counts them */
    FIGURE_SIMULATED_L1_MISSES,
    FIGURE_SIMULATED_LL_MISSES,
    FIGURE_SIMULATED_BRANCH_MISSES,
    FIGURE_HARDWARE_CYCLES,
    FIGURE_HARDWARE_INSTRUCTIONS,
    FIGURE_HARDWARE_CACHE_MISSES,
    FIGURE_HARDWARE_BRANCH_MISSES,
    FIGURE_DIVISIONS,
    FIGURE_MULTIPLICATIONS,
    FIGURE_DIRECT_CALLS,
    FIGURE_INDIRECT_CALLS,
    FIGURE_QUALITY_KEYS,
    FIGURE_QUALITY_SLOTS,
    FIGURE_QUALITY_OCCUPIED, /* slots that are the home of some key */
    FIGURE_QUALITY_EXPECTED, /* of a random function */
    FIGURE_QUALITY_SIGMA,    /* occupied less expected, in standard deviations */
    FIGURE_GENERATION_MEDIAN,
    FIGURE_GENERATION_P99,
    FIGURE_GENERATION_WORST,
    FIGURE_GENERATION_WORST_AT, /* generations count from 1 */
    FIGURE_THRESHOLD,           /* in percent: the smallest difference that its verdict calls */
    FIGURE_PAGE_FAULTS,         /* of one run */
    FIGURE_PEAK_RSS,
    FIGURE_NEARBY_PROBES, /* on the worst nearby keys, over those on random keys */
    FIGURE_WALL_RATIO,    /* for programs, beside the ratio of CPU times */
    FIGURE_WALL_RATIO_LOW,
    FIGURE_WALL_RATIO_HIGH,
    FIGURE_COUNT,
};

enum series {
    SERIES_CPU_NS, /* one per round */
    SERIES_WALL_NS,
    SERIES_RATIOS,       /* CPU time over the baseline's in the same round */
    SERIES_PROBE_LIMITS, /* so many operations took up to so many probes, and more than the last */
    SERIES_PROBE_OPERATIONS,
    SERIES_GENERATIONS, /* these generations took these times; a long run keeps each span's worst */
    SERIES_GENERATION_NS,
    SERIES_GROWTH_GENERATIONS, /* in which a table grew */
    SERIES_COUNT,
};

enum text {
    TEXT_DIGEST,
    TEXT_PROBLEM, /* why the status is not ok */
    TEXT_C,
    TEXT_ASSEMBLY,
    TEXT_PICK_PLACE,   /* "winner", "tie" and so on */
    TEXT_PICK_EXPORT,  /* the command line that exports the variant */
    TEXT_PICK_FRAGILE, /* completes "it collapses on the same keys ..."; NULL if it holds */
    TEXT_FINGERPRINT,  /* of the timed build's machine code and constants */
    TEXT_NO_EFFECT,    /* "table,load": all that differ from the baseline, if none has an effect */
    TEXT_CLOCK,        /* on which a program was judged; NULL for CPU time alone */
    TEXT_COUNT,
};

/* Where a value stands in a result's JSON. `group` is NULL at the top. */
struct field {
    const char *group, *name;
    bool is_whole;
};
extern const struct field figure_fields[FIGURE_COUNT], series_fields[SERIES_COUNT],
    text_fields[TEXT_COUNT];

/* The part of a candidate's ratio that is due to one axis. Its texts are interned. */
struct share {
    const char *axis;
    const char *noun; /* completes "1.2x from ..." */
    double ratio;
    double by_order[2]; /* with the axes changed first to last, and last to first */
};

struct result {
    const struct trial *trial;
    char *variant;
    GPtrArray *axes; /* pairs */
    enum status status;
    enum verdict verdict;
    double figures[FIGURE_COUNT]; /* NAN where not measured */
    GArray *series[SERIES_COUNT]; /* of double; empty where not measured */
    char *texts[TEXT_COUNT];      /* NULL where there is none */
    struct findings *notes;       /* caveats */
    GArray *attribution;          /* struct share; their ratios multiply to the result's */
    char *why;                    /* the explanation of its verdict, or NULL */
};

struct trial {
    const struct experiment *experiment;
    char *name; /* unique in its experiment: the workload's, with what sets it apart */
    char *workload, *title, *unit;
    char *where;       /* completes "3x faster ..." */
    char *fingerprint; /* of the inputs; NULL in an older run */
    bool is_kernel;
    bool follows_order; /* as in its job; it is not saved */
    uint64_t work;      /* units in one run */
    uint64_t entries;   /* of a kernel's table, or 0 */
    GPtrArray *picture; /* the final Life pattern, shrunk: rows of ' ' and '1' to '9' by density */
    GPtrArray *results; /* the baseline first */
};

struct experiment {
    char *study, *question; /* NULL outside a study */
    struct findings *findings;
    struct findings *notes;    /* about how it was run, such as variants left out */
    GPtrArray *no_effect;      /* the flags whose values were compared, but have no effect */
    struct findings *warnings; /* its run's */
    GPtrArray *trials;
};

struct run {
    char *version, *date;
    uint64_t seed;
    GPtrArray *command;     /* its words */
    uint32_t shard, shards; /* 0 when whole */
    GPtrArray *machine;     /* pairs */
    struct findings *warnings;
    GPtrArray *experiments;
    struct profile *profile; /* of a user's program, or NULL */
};

struct run *run_new(void);
void run_free(struct run *run);
typedef struct run Run;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

struct experiment *run_add_experiment(struct run *run);
struct trial *experiment_add_trial(struct experiment *experiment);
struct result *trial_add_result(struct trial *trial, const char *variant);
/* The first result, which the trial must have. */
const struct result *trial_baseline(const struct trial *trial);
/* NULL if the trial has none of that name. */
struct result *trial_result(const struct trial *trial, const char *variant);
/* The timed result with the lowest ratio of those that qualify, or NULL. By NULL, all qualify. */
const struct result *trial_best(const struct trial *trial,
                                bool (*qualifies)(const struct result *result));
bool result_is_candidate(const struct result *result);
bool result_is_faster(const struct result *result);
/* Whether the trial is one of the kernels that do nothing but hash. */
bool trial_only_hashes(const struct trial *trial);

/* Takes a result out of the running, and forgets its times. */
void result_stop(struct result *result, enum status status, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

/* The sentences of its notes and then its explanation, for formats that list them together. */
GPtrArray *result_all_notes(const struct result *result);

/* Whether a candidate differs from its baseline only in what its workload never runs. */
static inline bool result_has_no_effect(const struct result *result)
{
    return result->texts[TEXT_NO_EFFECT] != NULL;
}

bool result_has(const struct result *result, enum figure figure);
void series_add(struct result *result, enum series series, double value);
const double *series_data(const struct result *result, enum series series);
