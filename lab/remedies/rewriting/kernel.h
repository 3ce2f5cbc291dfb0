/* One operation in isolation, as the program has it and as a remedy would: JIT code, timed. */
#pragma once

#include "jit/ir/ir.h"
#include "lab/remedies/remedy.h"

struct kernel {
    const char *unit; /* also names the trial */
    const char *title;
    /* Defines RUN_SYMBOL, as uint64_t (const void *data, uint64_t count). */
    void (*emit)(ir_module *ir, bool is_remedied, const void *data);
    const void *data;
    uint64_t count, digest; /* of one run */
};

/*
 * Adds a trial with "original" as its baseline, and gives the remedy's time over that. NAN if it
 * could not be timed, in which case no trial is added.
 */
double kernel_ratio(const struct kernel *kernel, const char *remedy, const struct survey *survey,
                    struct experiment *experiment);
