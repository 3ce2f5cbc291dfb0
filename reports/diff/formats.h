/* A diff, written out. */
#pragma once

#include "reports/diff/diff.h"
#include "reports/formats/format.h"

struct diff_format {
    const char *name, *summary;
    void (*write)(GString *out, const struct diff *diff, struct style style);
};

extern const struct diff_format diff_formats[]; /* ends with a NULL name */
