/* The loops that are timed on an exported header and on Boost. tasks.cc is built once for each. */
#pragma once

#include <stddef.h>
#include <stdint.h>

enum task {
    TASK_INSERT,
    TASK_ERASE,
    TASK_REPLACE,
    TASK_HIT,
    TASK_MISS,
    TASK_ITERATE,
    TASK_COUNT,
    TASK_TOGGLE,
};

struct task_text {
    const char *data;
    size_t length;
};

struct tasks {
    void *(*create)(void);
    void (*destroy)(void *map);
    /* The keys are uint32_t, uint64_t or struct task_text. Gives a digest. */
    uint64_t (*play)(void *map, enum task task, const void *keys, size_t count);
};
#define TASKS_SYMBOL "bench_tasks"
