/* The processor's own counters, through perf_event_open, for one run of a timed build. */
#pragma once

#include "lab/measure/comparison.h"

/* As in struct perf_event_attr. A list of them ends with FIGURE_COUNT. */
struct event {
    uint32_t type;
    uint64_t config;
    enum figure figure;
};
extern const struct event hardware_events[];

/* Why the first event cannot be counted here, or NULL. */
const char *hardware_obstacle(const struct event *events);
/* Sets the figures of those events that are offered. */
void hardware_measure(struct variant_subject *subject, const struct event *events);
