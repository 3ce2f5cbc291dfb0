/* Trials, as the terminal shows them. */
#pragma once

#include "reports/finding.h"
#include "reports/results.h"
#include "reports/writing/terminal.h"

/* A table whose first column names the variants. */
struct grid *columns_begin(const GPtrArray *rows);
void columns_add_variants(struct grid *grid, const GPtrArray *rows);

enum times {
    TIMES_MEDIAN = 1,
    TIMES_P95 = 2,
    TIMES_PER_UNIT = 4,
    TIMES_ROUNDS = 8,
    TIMES_VERDICT = 16
};
/* A set of enum times, with the ratio. */
void columns_add_times(struct grid *grid, const GPtrArray *rows, uint32_t times, const char *unit);
void columns_add_evidence(struct grid *grid, const GPtrArray *rows);
/* As much of the evidence as fits, beginning with what differs between the rows. */
void columns_add_telling_evidence(struct grid *grid, const GPtrArray *rows);
void columns_add_instructions(struct grid *grid, const GPtrArray *rows);
void columns_add_tails(struct grid *grid, const GPtrArray *rows);
void columns_add_quality(struct grid *grid, const GPtrArray *rows);
/* A trial in one column, for the rows' variants. */
void columns_add_summary(struct grid *grid, const GPtrArray *rows, const struct trial *trial);

/* Past this many variants, tables are sorted by time and only the extremes are explained. */
enum { CROWD = 8 };

enum detail {
    DETAIL_FULL,   /* the only trial of its experiment */
    DETAIL_BRIEF,  /* one of several that are then shown side by side */
    DETAIL_STUDY,  /* one of several that differ in their variants */
    DETAIL_SILENT, /* the title, and what went wrong */
};

void text_write_trial(struct terminal terminal, const struct trial *trial, enum detail detail);
/* Trials that differ only in size, as one table. */
void text_write_sizes(struct terminal terminal, const GPtrArray *trials);
void text_write_side_by_side(struct terminal terminal, const GPtrArray *trials);

/* If the finding gives the share of one kind of hotspot, lists the busiest of that kind. */
void text_write_hotspots(struct terminal terminal, const struct profile *profile,
                         const struct finding *finding);
