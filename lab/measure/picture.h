/* A set of cells, shrunk to a picture that a report can carry. */
#pragma once

#include "reports/results.h"
#include "workloads/workload.h"

/* Adds the rows that struct trial describes. Cells far from all the rest may be cropped. */
void picture_draw(GPtrArray *rows, const GArray *cells);
/* Draws the last generation of a Life job that has run. Any other trial gets no picture. */
void picture_add(struct trial *trial, const struct job *job);
