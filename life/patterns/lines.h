/* The lines of a pattern file, gzipped or not, with any line ends. Only one is held at a time. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "jit/support/gzip.h"

struct text_limits {
    uint64_t file_bytes, line_bytes; /* after unpacking */
};

struct lines {
    struct gzip_file *file; /* NULL when `buffer` holds all that is left */
    struct text_limits limits;
    GString *buffer;
    size_t start;    /* of the next line in the buffer */
    uint64_t bytes;  /* read so far */
    uint64_t number; /* of the line last asked for, from 1 */
    enum { BYTES, UTF16_LITTLE, UTF16_BIG } units;
};

/* Takes over the file. */
struct lines lines_of_file(struct gzip_file *file, struct text_limits limits);
struct lines lines_of_text(const char *text, size_t length, struct text_limits limits);
void lines_clear(struct lines *lines);

/* The line may be changed, and lasts until the next call. NULL at the end and after an error. */
char *lines_next(struct lines *lines, GError **error);
/* Passes over the rest of a gzipped file, whose checksum comes last. */
bool lines_finish(struct lines *lines, GError **error);
