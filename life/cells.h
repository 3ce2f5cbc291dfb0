/*
 * A cell is one 64-bit key: x in the high half and y in the low, each offset by 2^31. y grows
 * downwards. A set of cells is a GArray of uint64_t.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define CELL_OFFSET (INT64_C(1) << 31)
#define CELL_DX (UINT64_C(1) << 32)
#define CELL_DY UINT64_C(1)

enum { NEIGHBOURS = 8 };
/* Adding these to a key, with wrapping, gives its neighbours. */
extern const uint64_t neighbour_steps[NEIGHBOURS];

static inline uint64_t cell_at(int32_t x, int32_t y)
{
    return (uint64_t)(x + CELL_OFFSET) << 32 | (uint64_t)(y + CELL_OFFSET);
}

static inline int32_t cell_x(uint64_t cell)
{
    return (int32_t)((int64_t)(cell >> 32) - CELL_OFFSET);
}

static inline int32_t cell_y(uint64_t cell)
{
    return (int32_t)((int64_t)(uint32_t)cell - CELL_OFFSET);
}

struct box {
    int64_t left, top, width, height; /* all 0 for no cells */
};

GArray *cells_new(void);
void cells_add(GArray *cells, uint64_t cell);
const uint64_t *cells_data(const GArray *cells);
/* Sorts, and drops repeats. */
void cells_normalise(GArray *cells);
struct box cells_box(const GArray *cells);
/* Independent of the order of the cells. */
uint64_t cells_digest(const GArray *cells);
/* How many generations can pass before a cell could leave the plane; an error if none can. */
bool cells_safe_generations(const GArray *cells, uint64_t *generations, GError **error);
