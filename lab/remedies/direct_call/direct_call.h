/* The parts of the direct-call remedy. docs/remedies.md gives the reasons. */
#pragma once

#include "lab/remedies/rewriting/rewriting.h"

static inline const struct seen_value *direct_call_target(const struct hotspot *hotspot)
{
    return hotspot->values->pdata[0];
}

/* ---- edit.c ---- */

bool direct_call_accepts(const json_t *node);
bool direct_call_rewrite(struct rewrite *rewrite, const struct syntax *syntax, const json_t *call,
                         GError **error);

/* ---- predict.c ---- */

struct prediction direct_call_predict(const struct remedy *remedy, const struct rewrite *rewrite,
                                      const struct survey *survey, struct experiment *experiment);
