/* An experiment before it is measured. Commands and studies each build one. */
#pragma once

#include "lab/axes/matrix.h"
#include "lab/experiment/sources.h"
#include "lab/measure/comparison.h"
#include "reports/finding.h"

/* One machine's share of the candidates. `lab report` puts the shares together again. */
struct shard {
    uint32_t index, count; /* from 1; both 0 for the whole */
};

/* What a user asks to have measured. */
struct request {
    struct matrix matrix;
    struct sources sources; /* with the first of the sizes */
    GArray *sizes;          /* uint64_t: at least one, and 0 for the default */
    struct method method;
    struct shard shard;
    const struct table *against; /* the table that a search has to beat, or NULL */
    struct trace *trace_start;   /* its first operation, with its types and site; or NULL */
    const char *base; /* the commit whose version of the user's code is the baseline, or NULL */
    bool is_gated;    /* the exit code will depend on the verdicts */
};

/* Where the request leaves them open, makes its entries like those of a trace. `site` may be NULL.
 */
void request_adopt_entries(struct request *request, const struct key_type *key_type,
                           const struct trace_site *site);

struct plan {
    const char *study, *question; /* NULL outside a study */
    GPtrArray *comparisons;
    struct findings *notes;
    GPtrArray *no_effect; /* as in struct experiment */
    bool is_gated;
    double max_time; /* in seconds, to be shared among the comparisons; 0 if each has its own */
};

struct plan *plan_new(void);
/* The request's variants on each of the workloads, which end with NULL. */
struct plan *plan_from_request(const struct request *request, enum default_spec spec,
                               const struct workload *const *chosen, struct workspace *workspace,
                               GError **error);
void plan_free(struct plan *plan);
typedef struct plan Plan;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

/*
 * Sets the number of comparisons that share the rate of false calls, and then keeps the baselines
 * and the shard's candidates. What a study cannot divide goes to one shard, whole.
 */
void plan_divide(struct plan *plan, struct shard shard);

/* Adds the experiment to the run, with a trial for each comparison and no findings yet. */
struct experiment *plan_measure(const struct plan *plan, struct run *run, GError **error);

/* For a gate: refuses a number of rounds that could never give a verdict. */
bool gate_check_rounds(const struct method *method, GError **error);

/* Puts the first variant, with the user's code as it stands at the commit, before all others. */
bool base_add(GArray *variants, const char *ref, const char *scratch, GError **error);

/* Adds to a measured trial what identifies its inputs and its code, and which axes had no effect.
 */
void fingerprints_record(const struct comparison *comparison);
