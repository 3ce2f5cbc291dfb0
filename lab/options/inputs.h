/* The flags that give workloads their inputs. */
#pragma once

#include "lab/options/pattern.h"
#include "workloads/workload.h"

extern const struct flag_group key_flags, kernel_flags;

struct loaded_inputs {
    struct inputs inputs; /* with the first of the sizes */
    GArray *sizes;        /* uint64_t; a single 0 without --size */
    struct pattern *pattern;
    struct keys *keys;
    struct trace *trace;
};

/* `needs` is a set of enum workload_needs. Clear the result even after a failure. */
bool inputs_load(struct loaded_inputs *loaded, const struct arguments *arguments, uint64_t seed,
                 uint32_t needs, GError **error);
void inputs_clear(struct loaded_inputs *loaded);
typedef struct loaded_inputs LoadedInputs;
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LoadedInputs, inputs_clear)
