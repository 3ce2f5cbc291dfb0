/* The studies of one command: planned together, so that a bad flag shows before anything is timed.
 */
#pragma once

#include "lab/studies/lineup.h"

struct planned_study {
    const struct study *study;
    GPtrArray *lineups; /* of this shard */
    GPtrArray *notes;
};

/* A GArray of struct planned_study. `names` ends with NULL; none stands for all. */
GArray *syllabus_new(struct session *session, char **names, GError **error);
/* Adds the study's experiment to the run, with its findings. */
bool syllabus_measure(const struct planned_study *planned, struct run *run, GError **error);
