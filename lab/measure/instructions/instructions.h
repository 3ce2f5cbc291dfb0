/* What one run of a timed build executes, as Callgrind and the processor count it. */
#pragma once

#include "lab/measure/comparison.h"

/* Why Callgrind cannot be used here, or NULL. */
const char *callgrind_obstacle(void);
/* Counts for every subject that is still running; one that cannot be counted gets a note. */
bool callgrind_measure(const struct comparison *comparison, const char *study, GError **error);
/* Sets the result's figures from the text of a profile. False if it has no totals. */
bool callgrind_read_totals(const char *profile, struct result *result);

/* With this first word lab runs under Callgrind, on these files: one attempt, its run counted. */
#define CALLGRIND_FLAG "--callgrind-child"
#define CALLGRIND_JOB_FILE "../job"
#define CALLGRIND_LIBRARY "./variant.so"
#define CALLGRIND_DIGEST "digest"
bool callgrind_child_run(GError **error);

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

/* As the kernel gives it, with the times for which it was wanted and counting. */
struct event_count {
    uint64_t count, enabled, running;
};
/* The last step of that. `counts` is indexed by figure. */
void hardware_record(struct result *result, const struct event *events,
                     const struct event_count *counts);
