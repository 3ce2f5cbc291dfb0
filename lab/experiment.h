/* The variants of a command line, measured on some workloads. */
#pragma once

#include "lab/options/inputs.h"
#include "lab/options/matrix.h"
#include "lab/options/method.h"

/* An experiment whose flags have all been read. */
struct plan {
    GArray *variants; /* struct named_variant */
    GPtrArray *jobs;  /* one for each trial */
    struct method method;
};

/* `names` are those of workloads, and end with NULL. Clear the plan even after a failure. */
bool plan_make(struct plan *plan, const struct session *session, const struct arguments *arguments,
               const char *const *names, struct experiment *experiment, GError **error);
void plan_clear(struct plan *plan);
typedef struct plan Plan;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, plan_clear)

/* Adds a trial for each job. The plan's max_time is shared among them. */
bool plan_measure(const struct plan *plan, struct session *session, struct experiment *experiment,
                  GError **error);

/* All that a measuring command does: plan, measure, conclude and present. */
bool experiment_command(struct session *session, const char *const *names, GError **error);
