/* The parts of the reciprocal remedy. docs/remedies.md gives the reasons. */
#pragma once

#include "lab/remedies/rewriting/rewriting.h"

/* The divisor that a hotspot was always seen with, if the edit is to expect it; otherwise 0. */
uint32_t reciprocal_usual_divisor(const struct hotspot *hotspot);

/* ---- edit.c ---- */

bool reciprocal_accepts(const json_t *node);
bool reciprocal_rewrite(struct rewrite *rewrite, const struct syntax *syntax, const json_t *node,
                        GError **error);

/* ---- predict.c ---- */

struct prediction reciprocal_predict(const struct remedy *remedy, const struct rewrite *rewrite,
                                     const struct survey *survey, struct experiment *experiment);
