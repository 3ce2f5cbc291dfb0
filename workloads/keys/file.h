/* A user's keys, as they were saved. docs/own-code.md has the rules. */
#pragma once

#include "workloads/keys/keys.h"

enum {
    MAX_KEY_FILE_MEBIBYTES = 1024, /* once unpacked */
    MAX_DISTINCT_KEYS = 50 * 1000 * 1000,
    MAX_KEY_LINE_BYTES = 1 << 16,
};

/*
 * Signs that a file may not have been read as its user meant. They go into reports, which are
 * passed around, so they quote no key.
 */
struct key_doubts {
    const char *file; /* interned */
    uint32_t columns;
    bool may_have_columns;             /* though each whole line was taken as a text */
    bool has_floats;                   /* whole numbers that are written as floats */
    uint64_t empty_rows;               /* with nothing where the key should be */
    uint64_t uneven_rows, uneven_line; /* with another number of columns, and the line of one */
    uint64_t total_line; /* of the last key, if its row is labelled as a sum but is none */
    bool may_have_title; /* which was taken as a key */
};

struct key_format {
    const struct key_type *type;
    const char *columns, *separator; /* as --column and --separator give them, or NULL */
    struct key_doubts *doubts;       /* optional */
};

/* False if the columns or the separator are malformed, or do not suit the type, if there is one. */
bool key_format_check(struct key_format format, GError **error);

/* The file may be gzipped. "-" is standard input. */
struct keys *key_file_read(const char *path, struct key_format format, uint64_t seed,
                           GError **error);
/* The same for a file's text, which may hold any bytes. `name` is for messages. */
struct keys *key_file_parse(const char *name, const char *contents, size_t length,
                            struct key_format format, uint64_t seed, GError **error);
