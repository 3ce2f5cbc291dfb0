/*
 * What all formats share: comments, rule lines, text after the pattern, limits and errors.
 * Functions that return bool are false after an error, which the reader keeps.
 */
#pragma once

#include "life/patterns/pattern.h"

/* Wide enough to hold any position that a file gives, on the plane or off it. */
struct point {
    int64_t x, y;
};

struct reader {
    struct pattern *pattern;
    const struct reading *reading;
    struct lines lines;
    GError *error;

    char *line;           /* of data, without the space around it */
    size_t indentation;   /* of that line */
    uint64_t blank_lines; /* just before it */

    /* Set by the format. */
    bool bang_is_data;     /* otherwise '!' starts a comment */
    bool prose_may_follow; /* and ends the pattern */

    /* Set by comments and headers. */
    struct point corner; /* where the next rows start */
    bool has_new_corner, has_exact_corner;
    bool is_in_blocks, is_mcell;
    enum { STATES_TWO, STATES_HISTORY, STATES_UNKNOWN } states;

    uint64_t cell_count;
    GArray *long_runs; /* expanded last, when the count is known to be within the limit */
};

struct reader reader_start(const char *name, struct lines lines, const struct reading *reading);
/* Frees the reader, and gives its pattern or its error. */
struct pattern *reader_finish(struct reader *reader, GError **error);

/* Moves to the next line of data. False at the end too. */
bool reader_next(struct reader *reader);
/* Only the first error is kept. */
bool reader_fail(struct reader *reader, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool reader_unexpected(struct reader *reader, char found, const char *expected);

bool reader_set_rule(struct reader *reader, const char *text);
/* For a cell in LifeHistory's last state, with which a pattern does not run as Life does. */
bool reader_allows_boundary(struct reader *reader);
/* Whether this many more cells are within the limit. */
bool reader_has_room(struct reader *reader, uint64_t cells);
/* Adds live cells from `start` rightwards. */
bool reader_add_run(struct reader *reader, struct point start, int64_t length);

/* Two whole numbers, apart by spaces or a comma. Returns what follows them, or NULL. */
const char *scan_point(const char *text, struct point *point);

/* ---- comments.c: the comment lines that carry a rule or a position ---- */

/* The reader's line starts with '#' or '!'. */
bool comment_read(struct reader *reader);

/* ---- The formats. A new one is a file in this folder and a row in read.c. ---- */

struct pattern_format {
    bool (*recognises)(const char *first_line);
    /* Starts at the reader's current line. */
    bool (*read)(struct reader *reader);
};

extern const struct pattern_format rle_format, plaintext_format, coordinates_format,
    macrocell_format;

/* "x = 3, y = 3", which is unmistakable even after other text. */
bool rle_is_full_header(const char *line);
