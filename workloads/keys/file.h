/* A user's keys, as they were saved. docs/own-code.md has the rules. */
#pragma once

#include "workloads/keys/keys.h"

enum {
    MAX_KEY_FILE_MEBIBYTES = 1024, /* once unpacked */
    MAX_DISTINCT_KEYS = 50 * 1000 * 1000,
    MAX_KEY_LINE_BYTES = 1 << 16,
};

struct key_format {
    const struct key_type *type;
    const char *columns, *separator; /* as --column and --separator give them, or NULL */
    GPtrArray *warnings;             /* gets any doubts about how the file was read; optional */
};

/* False if the columns or the separator are malformed, or do not suit the type, if there is one. */
bool key_format_check(struct key_format format, GError **error);

/* The file may be gzipped. "-" is standard input. */
struct keys *key_file_read(const char *path, struct key_format format, uint64_t seed,
                           GError **error);
/* The same for a file's text, which may hold any bytes. `name` is for messages. */
struct keys *key_file_parse(const char *name, const char *contents, size_t length,
                            struct key_format format, uint64_t seed, GError **error);
