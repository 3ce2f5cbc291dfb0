/* The columns of the terminal's tables. `rows` holds one result for each row. */
#pragma once

#include "reports/results.h"
#include "reports/writing/terminal.h"

/* A table whose first column names the variants. */
struct grid *columns_begin(const GPtrArray *rows);
void columns_add_variants(struct grid *grid, const GPtrArray *rows);

enum times { TIMES_MEDIAN = 1, TIMES_P95 = 2, TIMES_PER_UNIT = 4, TIMES_ROUNDS = 8 };
/* A set of enum times, then the ratio and the verdict. */
void columns_add_times(struct grid *grid, const GPtrArray *rows, uint32_t times, const char *unit);
void columns_add_evidence(struct grid *grid, const GPtrArray *rows);
/* As much of the evidence as fits, beginning with what differs between the rows. */
void columns_add_telling_evidence(struct grid *grid, const GPtrArray *rows);
void columns_add_instructions(struct grid *grid, const GPtrArray *rows);
void columns_add_tails(struct grid *grid, const GPtrArray *rows);
void columns_add_quality(struct grid *grid, const GPtrArray *rows);
/* A trial in one column, for the rows' variants. */
void columns_add_summary(struct grid *grid, const GPtrArray *rows, const struct trial *trial);
