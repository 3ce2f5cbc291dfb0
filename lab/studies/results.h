/* What conclusions ask of results. Every trial and result given to these may be NULL. */
#pragma once

#include "reports/findings/findings.h"
#include "reports/rows.h"

/* NULL unless the variant is there and ran soundly. */
const struct result *sound_result(const struct trial *trial, const char *variant);
/* The same, and NULL unless it has a ratio to its baseline too. */
const struct result *timed_result(const struct trial *trial, const char *variant);
/* All the results that have a ratio, the fastest first. */
GPtrArray *timed_results(const struct trial *trial);

/* NAN where it was not measured. */
double figure_of(const struct result *result, enum figure figure);
/* These compare two results of a trial through its baseline, and so hold across shards. */
double time_ratio(const struct result *result, const struct result *other);
bool clearly_faster(const struct result *result, const struct result *other);
/* Their time_ratio, or NAN unless `faster` is clearly faster. */
double clear_ratio(const struct result *slower, const struct result *faster);
/* How many of the results are not clearly slower than the first, itself left out. */
guint count_rivals(const GPtrArray *fastest_first);
