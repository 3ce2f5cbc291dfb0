/* A build, loaded into this process until it ends. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* The exported function that is timed. Its signature is the workload's own. */
#define RUN_SYMBOL "lab_run"

typedef void any_function(void);

struct library {
    void *handle;
    any_function *run;
    uint64_t *account;  /* by enum account_entry */
    uint64_t *counters; /* by enum counter; NULL unless this is a counting build */
};

/* Generated code may hold `max_memory` bytes at a time, or any amount if that is 0. */
bool library_open(struct library *library, const char *path, uint64_t max_memory, GError **error);
/* An exported function, which must exist. Cast it to its real type. */
any_function *library_function(const struct library *library, const char *name);
/* Always false: the error for generated code that has reported running out of memory. */
bool library_out_of_memory(const struct library *library, GError **error);
