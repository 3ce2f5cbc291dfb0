/* The back end for everything that is timed. */
#pragma once

#include "jit/ir/ir.h"
#include "jit/variant.h"

struct gccjit_options {
    enum isa isa;
    bool stops_at_assembly;
    const char *const *compiler; /* both lists end with NULL */
    const char *const *driver;
};

/*
 * Compiles the module at -O2, to a shared object or to assembly text.
 * Call it only in a child that exits afterwards: libgccjit may exit, leaks, replaces signal
 * handlers, and crashes on the next compile after some options.
 */
bool gccjit_compile(const ir_module *ir, const struct gccjit_options *options, const char *path,
                    GError **error);

char *gccjit_version(void);
