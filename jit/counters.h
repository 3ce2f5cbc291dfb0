/* What a counting build counts. In any other build these functions emit nothing. */
#pragma once

#include "jit/generator.h"

/* Bin n holds operations of n probes up to 16; each later bin reaches twice as far. */
enum { PROBE_EXACT_BINS = 16, PROBE_BINS = 64 };

/* Indexes of the module's exported array of uint64_t. */
enum counter {
    COUNTER_OPERATIONS,
    COUNTER_HASH_CALLS,
    COUNTER_PROBES, /* slots, or groups of slots, that operations examined */
    COUNTER_REHASHES,
    COUNTER_REBUILDS,
    COUNTER_REBUILD_PROBES,
    COUNTER_BYTES_MOVED, /* by rebuilds */
    COUNTER_CALLS,       /* as executed, but for those into growth */
    COUNTER_POINTER_CALLS,
    COUNTER_DIVISIONS,
    COUNTER_PROBES_BINNED, /* COUNTER_PROBES when the last operation ended */
    COUNTER_PROBE_BINS,

    /* Set by the host: past so many probes, longjmp to the jmp_buf at COUNTER_ESCAPE. */
    COUNTER_BUDGET = COUNTER_PROBE_BINS + PROBE_BINS,
    COUNTER_BUDGET_PER_OPERATION,
    COUNTER_ESCAPE, /* 0 for no budget */
    COUNTER_COUNT,
};
#define COUNTERS_SYMBOL "lab_counters"

/* The most probes that an operation in this bin took. */
uint64_t counters_bin_limit(uint32_t bin);

void counters_define(struct generator *generator);
/* Once the whole module has been emitted. */
void counters_finish(const struct generator *generator);
void counters_add(const struct generator *generator, enum counter counter, uint64_t amount);
/* Follows each table operation of the workload. */
void counters_end_operation(const struct generator *generator);

/* Put around a rebuild's move of one entry, so that its probes are counted apart. */
ir_val *counters_begin_move(const struct generator *generator);
void counters_end_move(const struct generator *generator, ir_val *begun, uint64_t bytes);
