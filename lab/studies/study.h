/*
 * Ready-made experiments. A study is a question, the parts that measure it, and a function that
 * reads the answer from the results. A new one is a file here and a row in study.c.
 */
#pragma once

#include "lab/catalogue.h"
#include "reports/results.h"

struct study {
    const char *name, *question;
    /* Adds findings. Any trial, result or figure may be missing, as in a shard. */
    void (*conclude)(struct experiment *experiment);
};

extern const struct study *const studies[]; /* ends with NULL */

/* NULL if there is none. */
const struct study *study_named(const char *name);
/* Replaces a study's findings with what its results show. Other experiments are left alone. */
void study_conclude(struct experiment *experiment);
