/* Trials, as the terminal shows them. */
#pragma once

#include "reports/results.h"
#include "reports/writing/terminal.h"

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
