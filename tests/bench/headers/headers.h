/* Exported headers against Boost, on the tasks of two public benchmarks. */
#pragma once

#include "lab/measure/timer/timer.h"
#include "tests/bench/headers/tasks.h"

struct bench_options {
    char **filters; /* an event runs if its title contains one, or if there are none */
    char **tries;   /* flags for lab export, in place of each event's own headers; may be NULL */
    char *tasks;    /* only the tasks that this names; may be NULL */
    gint rounds;    /* 0 for each event's own number */
    double scale;   /* of the sizes */
};

bool bench_is_chosen(const char *title, char **filters);
bool headers_run(const struct bench_options *options, struct workspace *workspace, GError **error);

/* ---- dropin.c: the C++ drop-in against the standard's map and Boost's ---- */

bool dropin_run(const struct bench_options *options, struct workspace *workspace, GError **error);

/* ---- course.c: the keys, and the order in which a task uses them ---- */

struct course {
    uint32_t key_bytes; /* 0 for text */
    size_t count;
    uint8_t *keys;          /* a stream with repeats, or distinct keys to insert */
    uint8_t *hits, *misses; /* for the six operations: a sample for each size */
    GStringChunk *texts;
};

struct course course_of_stream(size_t count, uint64_t seed);
struct course course_of_operations(uint32_t key_bytes, size_t entries, uint64_t seed);
void course_clear(struct course *course);
/* Gives the digest, and the time of the task's own operations. */
uint64_t course_run(const struct course *course, const struct tasks *tasks, enum task task,
                    struct timing *timing);

/* ---- contender.c ---- */

struct contender {
    struct subject subject;
    const char *flags; /* for lab export, or "Boost"; the word "batches" may stand among them */
    const struct course *course;
    enum task task;
    const struct tasks *tasks;
    double peak_bytes;
};

bool contender_build(struct contender *contender, uint32_t value_bytes, GError **error);
/* A first run of its task, in a new process: sets its digest, its times and its peak memory. */
bool contender_prepare(struct contender *contender, GError **error);
