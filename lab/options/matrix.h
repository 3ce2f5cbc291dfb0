/* The variants that a command line asks for: the product of its axes. */
#pragma once

#include "lab/options/axes.h"

enum { MAX_VARIANTS = 512 };

struct named_variant {
    char *name; /* by what sets it apart from the others; unique */
    struct variant variant;
};

/*
 * A GArray of struct named_variant, the baseline first. Without --spec the presets are
 * `default_spec`. The reasons for leaving combinations out under `all` are added to `notes`.
 */
GArray *matrix_new(const struct arguments *arguments, const char *default_spec, GPtrArray *notes,
                   GError **error);
