/* A recorded trace, in memory and ready to play. docs/traces.md describes the file. */
#pragma once

#include "workloads/sequence.h"

enum {
    TRACE_MAP_NUMBERS = 256,
    TRACE_MAX_MAPS = 1 << (8 - OPERATION_BITS), /* played together */
    TRACE_MAX_OPERATIONS = 500 * 1000 * 1000,
};

/* Which part of a file to read. All zero reads the whole. */
struct trace_part {
    bool skips_map[TRACE_MAP_NUMBERS];
    uint64_t first; /* operations to stop after, whether or not the file is sound beyond them */
};

struct trace {
    char *name;
    struct trace_part part;
    const struct key_type *key_type;
    uint32_t maps;
    uint8_t map_numbers[TRACE_MAX_MAPS]; /* as recorded, in the order that they first appear */
    /* Above its enum operation, each kind holds an index of map_numbers. */
    struct sequence operations;
    uint64_t untimed, timed; /* so many operations fill the maps, and so many follow */
    /* As in a real program, the texts that maps hold lie together, apart from those looked up. */
    struct text_store *held, *passing;
};

/* Both read gzip too. A trace has at least one timed operation. */
struct trace *trace_read(const char *path, const struct trace_part *part, GError **error);
struct trace *trace_parse(const char *name, const void *bytes, size_t size,
                          const struct trace_part *part, GError **error);

/* A trace that shares this one's memory, and ends after at most `timed` timed operations. */
struct trace *trace_prefix(const struct trace *trace, uint64_t timed);
void trace_free(struct trace *trace);
typedef struct trace Trace;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trace, trace_free)

/* The distinct keys of all its maps, in the order that they first appear. */
struct keys *trace_keys(const struct trace *trace, uint64_t seed);
