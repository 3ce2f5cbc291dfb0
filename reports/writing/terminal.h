/* Aligned tables and wrapped sentences that fit a terminal. Users' text cannot act on it. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { TERMINAL_WIDTH = 100 };

enum ink { INK_PLAIN, INK_BOLD, INK_FAINT, INK_GOOD, INK_BAD, INK_DOUBTFUL };

struct terminal {
    GString *out;
    bool colour;
};

/* Control characters become '?', except for newlines. */
char *terminal_safe(const char *text);
/* Wraps at spaces. The first line starts at `indent` and later ones at `hanging`. */
void terminal_paragraph(struct terminal terminal, enum ink ink, uint32_t indent, uint32_t hanging,
                        const char *format, ...) G_GNUC_PRINTF(5, 6);

/*
 * A table, filled column by column. Columns with no text are left out, and those that do not fit
 * go to a further table that repeats the first column.
 */
struct grid;
struct grid *grid_new(void);
enum alignment { ALIGN_LEFT, ALIGN_RIGHT };
void grid_column(struct grid *grid, const char *heading, enum alignment alignment);
void grid_cell(struct grid *grid, enum ink ink, const char *text);
/* The columns after this call are left out where they do not fit. */
void grid_rest_is_optional(struct grid *grid);
/* Writes and frees it. */
void grid_finish(struct grid *grid, struct terminal terminal);

struct listing {
    const char *heading, *text;
};

/*
 * The gutter holds '|' where lines differ, and '<' or '>' where one side has no partner. Lines
 * that do not fit into `width` are folded; 0 allows any width.
 */
void side_by_side(struct terminal terminal, struct listing left, struct listing right,
                  uint32_t width);
