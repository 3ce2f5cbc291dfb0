/* The row of sums that ends a spreadsheet. */
#pragma once

#include "workloads/keys/file/rows.h"

/* Whether the row is the last of a delimited file, and has a label such as Total. */
bool total_is_labelled(const struct rows *rows);
/* Whether one of its cells is the sum of those above. This reads the file again. */
bool total_adds_up(const struct rows *rows);
