/* What the files of the recorder's library share. A program sees only recorder.h. */
#pragma once

#include <stdbool.h>

#include "lab/recorder/recorder.h"

/* Reached without a call, which might allocate. */
#define PER_THREAD __thread __attribute__((tls_model("initial-exec")))
#define EXPORTED __attribute__((visibility("default")))

/* ---- recorder.c ---- */

extern const struct recorder lab_recorder;
void recorder_note_escape(void);

/* ---- shared_file.c. Mapping gives NULL, with errno set, if it fails. ---- */

const char *recorder_path(void);
/* The start of a file beside the library. */
void *shared_file_map(const char *name, size_t size);
/* Another part of the same file, `distance` bytes after one that is mapped. */
void *shared_file_map_further(void *mapped, size_t distance, size_t size);

/* ---- marks.c ---- */

int marks_are_sampled(void);
volatile uint64_t *marks_own(void);
extern PER_THREAD volatile uint64_t *marks_taken; /* by this thread, if it has asked for one */

/* NULL unless the run is sampled. It is inline, since until it is set the time is the program's. */
static inline volatile uint64_t *marks_own_if_sampled(void)
{
    return marks_taken ? marks_taken : marks_are_sampled() ? marks_own() : NULL;
}

/* ---- inherited.c ---- */

/*
 * Guards what a forked child must still know. False, and not to be unlocked, if this thread has it
 * already, as it may in a signal handler.
 */
bool inherited_lock(void);
void inherited_unlock(void);

/* ---- borrowed.c: as in struct recorder. ---- */

/* False when out of memory. */
bool borrowed_remember(uint64_t name, const void *key, size_t length);
int borrowed_recall(uint64_t name, const void **key, size_t *length);
