/* A variant's table as one C header. */
#pragma once

#include <glib.h>

#include "jit/variant.h"

/* What a compiler needs to be told to use the instructions that ISA_AVX2 does. */
#define EXPORT_AVX2_FLAG "-march=x86-64-v3"

struct export
{
    struct variant variant;
    const char *prefix;
    bool borrows_keys; /* text keys stay the caller's, as they do in the JIT's build */
};

/* Fails for a prefix that would not compile, and for code that is not lab's own. */
bool export_check(const struct export *export, GError **error);
GString *export_header(const struct export *export);
