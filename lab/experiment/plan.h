/* An experiment before it is measured. Commands and studies each build one. */
#pragma once

#include "lab/experiment/matrix.h"
#include "lab/experiment/sources.h"
#include "lab/measure/comparison.h"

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
};

struct plan {
    const char *study, *question; /* NULL outside a study */
    GPtrArray *comparisons;
    GPtrArray *notes;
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
