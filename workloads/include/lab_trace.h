/*
 * Records what a program does to its hash maps, for `lab replay`, `lab compare` and `lab pick`.
 * Copy this file into any C99 or C++ program; it needs only the C library.
 *
 *     static struct lab_trace trace;
 *
 *     lab_trace_open(&trace, getenv("TRACE"));
 *     lab_trace_integer(&trace, 0, LAB_TRACE_FIND, id);             beside each use of map 0
 *     lab_trace_text(&trace, 1, LAB_TRACE_UPDATE, word, length);    and of map 1
 *     lab_trace_close(&trace);
 *
 * A trace that is not open records nothing. Threads may share an open one, since each operation is
 * a single fwrite. A forked process records nothing until it opens a trace of its own. Keys are
 * written as they are, so a trace is as private as they are.
 */
#ifndef LAB_TRACE_H
#define LAB_TRACE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#if defined(__unix__) || defined(__APPLE__)
#define LAB_TRACE_FORKS_
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>
#endif

#define LAB_TRACE_MAGIC "\211lab-trace\r\n"
#define LAB_TRACE_VERSION 1
#define LAB_TRACE_MAX_TEXT 1048576 /* bytes in one key */

/* The values are the records' first bytes. They are capitals where the key is text. */
enum lab_trace_operation {
    LAB_TRACE_FIND = 'f',   /* looks the key up, whether or not it is there */
    LAB_TRACE_INSERT = 'i', /* sets the key's value, adding the key if need be */
    LAB_TRACE_UPDATE = 'u', /* reads and changes the key's value, adding the key if need be */
    LAB_TRACE_ERASE = 'e'   /* removes the key, if it is there */
};
#define LAB_TRACE_START_TIMING '>'
#define LAB_TRACE_END '.'

/* One for each trace that was ever opened. It stays where it is, though the trace may be moved. */
struct lab_trace_output_ {
    struct lab_trace_output_ *next;
    int descriptor; /* -1 once it is closed */
    bool is_inherited;
};

struct lab_trace {
    FILE *file;
    bool lost_a_key;
    struct lab_trace_output_ *output_;
};

#ifdef __cplusplus
#define LAB_TRACE_CAST_(type, value) static_cast<type>(value)
#else
#define LAB_TRACE_CAST_(type, value) ((type)(value))
#endif

static inline void lab_trace_put_(unsigned char *bytes, uint64_t number, size_t size)
{
    for (size_t i = 0; i < size; i++)
        bytes[i] = LAB_TRACE_CAST_(unsigned char, number >> 8 * i);
}

#ifdef LAB_TRACE_FORKS_
#if !defined(__cplusplus) && !defined(_POSIX_C_SOURCE)
int(fileno)(FILE *); /* strict C99 hides it */
#endif

static struct lab_trace_output_ *lab_trace_outputs_;

/* A child has a copy of what its parent has yet to write, and would write it too as it exits. */
static inline void lab_trace_after_fork_(void)
{
    const int nowhere = open("/dev/null", O_WRONLY);
    for (struct lab_trace_output_ *output = lab_trace_outputs_; output; output = output->next) {
        if (output->descriptor >= 0)
            dup2(nowhere, output->descriptor);
        output->is_inherited = true;
    }
    close(nowhere);
}

static inline void lab_trace_watch_forks_(struct lab_trace *trace)
{
    struct lab_trace_output_ *output =
        LAB_TRACE_CAST_(struct lab_trace_output_ *, calloc(1, sizeof *output));
    trace->output_ = output;
    if (!output)
        return;
    output->descriptor = fileno(trace->file);
    do
        output->next = lab_trace_outputs_;
    while (!__sync_bool_compare_and_swap(&lab_trace_outputs_, output->next, output));
    if (!output->next)
        pthread_atfork(NULL, NULL, lab_trace_after_fork_);
}
#else
#define lab_trace_watch_forks_(trace)
#endif

/* False, with errno set, if the file cannot be made. A null path turns recording off. */
static inline bool lab_trace_open(struct lab_trace *trace, const char *path)
{
    unsigned char version[4];
    memset(trace, 0, sizeof *trace);
    if (!path)
        return true;
    trace->file = fopen(path, "wb");
    if (!trace->file)
        return false;
    lab_trace_watch_forks_(trace);
    lab_trace_put_(version, LAB_TRACE_VERSION, sizeof version);
    fputs(LAB_TRACE_MAGIC, trace->file);
    fwrite(version, sizeof version, 1, trace->file);
    return true;
}

/* `map` is any number that tells one of the program's maps from the others. */
static inline void lab_trace_integer(struct lab_trace *trace, uint8_t map,
                                     enum lab_trace_operation operation, uint64_t key)
{
    unsigned char record[10];
    if (!trace->file)
        return;
    record[0] = LAB_TRACE_CAST_(unsigned char, operation);
    record[1] = map;
    lab_trace_put_(record + 2, key, 8);
    fwrite(record, sizeof record, 1, trace->file);
}

/* For strings, and for any other key whose bytes decide whether it equals another. */
static inline void lab_trace_text(struct lab_trace *trace, uint8_t map,
                                  enum lab_trace_operation operation, const void *key,
                                  size_t length)
{
    unsigned char nearby[256];
    unsigned char *record = nearby;
    if (!trace->file)
        return;
    if (length <= LAB_TRACE_MAX_TEXT && 6 + length > sizeof nearby)
        record = LAB_TRACE_CAST_(unsigned char *, malloc(6 + length));
    if (length > LAB_TRACE_MAX_TEXT || !record) {
        trace->lost_a_key = true;
        return;
    }
    record[0] = LAB_TRACE_CAST_(unsigned char, operation - 'a' + 'A');
    record[1] = map;
    lab_trace_put_(record + 2, length, 4);
    if (length > 0)
        memcpy(record + 6, key, length);
    fwrite(record, 6 + length, 1, trace->file);
    if (record != nearby)
        free(record);
}

/* Optional: what was recorded before this call only fills the maps, and is replayed untimed. */
static inline void lab_trace_start_timing(struct lab_trace *trace)
{
    if (trace->file)
        fputc(LAB_TRACE_START_TIMING, trace->file);
}

/*
 * False if anything was lost, as all is that a forked process adds to its parent's trace. Such a
 * trace gets no end mark, so lab will not take it for whole.
 */
static inline bool lab_trace_close(struct lab_trace *trace)
{
    bool whole;
    if (!trace->file)
        return true;
    whole = !trace->lost_a_key && !ferror(trace->file) && fputc(LAB_TRACE_END, trace->file) != EOF;
    if (trace->output_) {
        whole = whole && !trace->output_->is_inherited;
        trace->output_->descriptor = -1;
    }
    whole = fclose(trace->file) == 0 && whole;
    memset(trace, 0, sizeof *trace);
    return whole;
}

#endif
