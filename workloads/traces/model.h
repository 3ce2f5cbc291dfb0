/* A trace played on model maps, one operation or event at a time. */
#pragma once

#include "workloads/traces/trace.h"

struct model_step {
    const struct trace_event *event; /* NULL for an operation */
    uint32_t position;               /* of the operation, or of the one that follows the event */
    uint32_t map;
    uint64_t size_before, size_after; /* of that map */
    bool is_timed;
    uint64_t term; /* what it adds to the digest */
};

struct trace_model *trace_model_new(const struct trace *trace, uint64_t value_size);
/* False at the end. */
bool trace_model_step(struct trace_model *models, struct model_step *step);
void trace_model_free(struct trace_model *models);
typedef struct trace_model TraceModel;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TraceModel, trace_model_free)
