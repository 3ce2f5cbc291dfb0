/* Ways into a run other than from the top down. */
#pragma once

#include "reports/results.h"

/* A result with all that it belongs to. */
struct row {
    const struct experiment *experiment;
    const struct trial *trial;
    const struct result *result;
};

/* A GArray of struct row: every result, in order. */
GArray *run_rows(const struct run *run);
#define row_at(rows, i) (&g_array_index(rows, struct row, i))
/* "life", or "study/life" in a study. */
char *row_place(const struct row *row);

/* NULL if there is none. `study` is NULL for the experiment of a plain command. */
struct experiment *experiment_named(const struct run *run, const char *study);
struct trial *trial_named(const struct experiment *experiment, const char *name);
/* The trial of another run that has the same place as the row's, or NULL. */
const struct trial *trial_twin(const struct run *run, const struct row *row);

/*
 * " hash=mod table=linear": the axes on which all agree, since names show only the others.
 * The list ends early at the axis `last`, which may be NULL.
 */
char *trial_common_axes(const struct trial *trial, const char *last);
