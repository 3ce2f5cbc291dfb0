/* Holds a user's table against a model map, one operation at a time. */
#pragma once

#include "jit/generator.h"
#include "jit/library.h"
#include "workloads/keys/keys.h"

/* Exports each operation of the variant's table. */
void model_emit(struct generator *generator);
/* Runs the user's code, so call it only in a child. The error names the first wrong answer. */
bool model_check(const struct library *library, const struct keys *sample, bool *hides_memory,
                 GError **error);
