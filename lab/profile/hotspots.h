/* From samples to hotspots. */
#pragma once

#include "lab/profile/samples.h"
#include "lab/profile/symbols.h"

/* Fills a profile that has its runs, its CPU time and its kernel's share. */
void hotspots_add(struct profile *profile, const struct samples *samples, struct symbols *symbols);

/* ---- values.c ---- */

/* Gives a division or an indirect call what was seen at its spots. */
void hotspot_set_values(struct hotspot *hotspot, const GPtrArray *spots, struct symbols *symbols);
