/* The charts of a report. Each writes any number of SVGs, and none if it has no data. */
#pragma once

#include "reports/results.h"

/* Each variant's ratio from the first workload to the last. */
void chart_slope(GString *out, const struct experiment *experiment);
/* What each axis adds to a difference, under --why. */
void chart_attribution(GString *out, const struct experiment *experiment);
/* Time per operation against the table's size. */
void chart_sizes(GString *out, const struct experiment *experiment);
/* Ratios with their intervals, around the baseline. */
void chart_ratios(GString *out, const struct experiment *experiment);

/* For a trial that has no ratios: single times, or how well hashes spread their keys. */
void chart_bars(GString *out, const struct trial *trial);
void chart_heat_map(GString *out, const struct trial *trial);
/* For the final of a search: time against memory. */
void chart_memory(GString *out, const struct trial *trial);
void chart_probes(GString *out, const struct trial *trial);
void chart_generations(GString *out, const struct trial *trial);
void chart_picture(GString *out, const struct trial *trial);

/* The trial's results by ratio, the fastest first and those without one last. */
GPtrArray *results_by_ratio(const struct trial *trial);
