/* What the kernel shows of a traced process: its memory, its mappings and its threads. */
#pragma once

#include <sys/types.h>

#include "lab/profile/module.h"

/* Gives the number of bytes that could be read. */
size_t thread_read(pid_t thread, uint64_t address, void *bytes, size_t size);
/* The process that it belongs to, or 0 if it is gone. */
pid_t thread_process(pid_t thread);
bool thread_catches(pid_t thread, int signal_number);
/* It is exact only while the thread is off its processor, or just after. */
uint64_t thread_cpu_ns(pid_t thread);
/* Whether it runs, or waits for nothing but a processor. Sets its count of page faults. */
bool thread_is_running(pid_t thread, uint64_t *page_faults);

/* Where the code of one process lies. */
struct address_space;

/* It adds the modules that it meets to `modules`, which owns them and their keys. */
struct address_space *address_space_new(GHashTable *modules);
void address_space_free(struct address_space *space);
/* Reads the mappings again if they lack `running`, or are old enough to have been replaced. */
void address_space_refresh(struct address_space *space, pid_t thread, uint64_t running);

struct code_address {
    const struct module *module; /* NULL if no code is there */
    uint64_t address;            /* 0 in a module that cannot be read */
};
struct code_address address_space_find(const struct address_space *space, uint64_t address);
