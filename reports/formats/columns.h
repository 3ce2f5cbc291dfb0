/* Columns of figures, and those that the HTML and Markdown tables show. */
#pragma once

#include "reports/words.h"

struct report_column {
    const char *heading; /* NULL for the time per unit, whose heading names the unit */
    struct words (*words)(double);
    enum figure figure;
};

/* Each ends with a row that has no words. */
extern const struct report_column time_columns[], key_evidence_columns[], evidence_columns[];

/* Adds the columns that any of the trial's results has a figure for. */
void columns_add_used(GPtrArray *used, const struct report_column *columns,
                      const struct trial *trial);
struct words column_heading(const struct report_column *column, const struct trial *trial);
struct words column_cell(const struct report_column *column, const struct result *result);
