/* The flags that say how to measure. */
#pragma once

#include "lab/options/arguments.h"

struct method {
    bool once;
    bool tails;          /* also time Life generation by generation, in a pass of its own */
    bool instructions;   /* also count instructions, with Callgrind and with the processor */
    uint64_t rounds;     /* 0: until there is a verdict */
    double max_time;     /* in seconds; 0 if none was given */
    double patience;     /* seconds after which a trial that has had a real look ends; 0: usual */
    uint64_t max_probes; /* 0: in proportion to the operations */
    uint64_t max_memory;
    uint32_t comparisons; /* in the whole run; they share its rate of false calls */
};

extern const struct flag_group method_flags;

bool method_from_flags(const struct arguments *arguments, struct method *method, GError **error);
/* Reads only the limits on probes and memory. */
bool limits_from_flags(const struct arguments *arguments, struct method *method, GError **error);
