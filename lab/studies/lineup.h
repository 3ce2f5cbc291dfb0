/* A part of a study whose flags have been read, ready to be measured. */
#pragma once

#include "lab/measure/comparison.h"
#include "lab/options/inputs.h"
#include "lab/options/matrix.h"
#include "lab/studies/study.h"

struct lineup {
    const struct part *part;
    struct session *session;
    struct method method;        /* the caller's to set */
    struct loaded_inputs loaded; /* from the part's own flags */
    GArray *variants;            /* struct named_variant, the baseline first */
    GPtrArray *jobs;             /* one for each variant; NULL where `job` serves */
    struct job *job;             /* NULL for a part without a workload */
};

/* The reasons for leaving variants out go to `notes`. Free the result with lineup_free. */
struct lineup *lineup_new(const struct part *part, struct session *session, GPtrArray *notes,
                          GError **error);
void lineup_free(struct lineup *lineup);
typedef struct lineup Lineup;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lineup, lineup_free)

struct contender lineup_contender(const struct lineup *lineup, guint index);
void lineup_remove(struct lineup *lineup, guint index);
/* Adds the part's trial to the experiment. */
bool lineup_measure(struct lineup *lineup, struct experiment *experiment, GError **error);
