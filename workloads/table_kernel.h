/* The table kernel's script, for benchmarks that play it on other maps. */
#pragma once

#include "workloads/operation_sequence.h"

struct table_job {
    struct job job;
    struct sequence fill, timed;
    struct sequence undo; /* after `timed`, restores the keys that `fill` left */
    uint64_t digest;
};
