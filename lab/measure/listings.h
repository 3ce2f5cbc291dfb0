/* The code that reports show beside a result. */
#pragma once

#include "jit/machine_code/disassembly.h"
#include "reports/results.h"

/*
 * Sets the result's TEXT_C and TEXT_ASSEMBLY to the build's timed path. To keep reports small, it
 * does so only for the first few results of a trial, and cuts long listings short.
 */
void listings_attach(const struct trial *trial, struct result *result, const struct build *build,
                     const struct disassembly *code);
