/* A trace's sites as people and scripts read them, and what a replay of one means for the program.
 */
#pragma once

#include "reports/formats/format.h"
#include "workloads/traces/trace.h"

/* Only the text and the JSON format have a form for them. */
bool sites_show(const char *path, const struct format *format, GError **error);

/* The installed peer that the trace's site uses, or NULL. Takes NULL. */
const struct table *site_library(const struct trace *trace);

/* What a site's replay leaves out or changes, as notes. */
void site_add_notes(const struct trace_site *site, GPtrArray *notes);

/*
 * For a replay whose baseline is the site's own library, and a trace that has the program's time:
 * gives each result its predicted ratio, and adds the maps' share and the best saving.
 */
void prediction_add(struct experiment *experiment, const struct trace *trace);
/* A sentence if the replay, on the site's own library, misses most of its time; otherwise NULL. */
char *site_replay_doubt(const struct trace_site *site, double program_ns,
                        const struct trial *replay);
