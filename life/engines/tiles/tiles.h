/*
 * The tiles engine. A tile is 16 by 16 cells: lane y of a vector is a row, and bit x of it a cell.
 * It holds two generations, and the odd one is moved by a cell along both axes. A step then reads
 * three neighbours and not eight: those after the tile from an even generation, and those before
 * it from an odd one. The same three are the only ones that read what the step wrote.
 *
 *   even rows   | 16 rows of its own                    | the first 2 of the tile below |
 *   odd rows    | the last 2 of the tile above | 16 rows of its own                     |
 *
 * The tile that owns those two rows stores them there, so a step needs only unaligned loads.
 * A step overwrites the generation before last. A tile is queued only when something that it reads
 * differs from that, so still lifes and blinkers sleep. The hash table is needed only to link a new
 * tile; a link that leads to no tile points at `nowhere`, which stays empty.
 */
#pragma once

#include "jit/tables/map.h"
#include "life/engines/engine.h"
#include "life/engines/list.h"

enum { TILE_SIDE = 16, TILE_HALO = 2, TILE_ROWS = TILE_SIDE + TILE_HALO };
enum parity { EVEN, ODD, PARITIES };
enum link { LINK_BESIDE, LINK_VERTICAL, LINK_CORNER, LINKS };

/* A tile's `idle` for a parity. Adding up three shows at once if any is `nowhere`. */
enum { TILE_QUEUED = 0, TILE_IDLE = 1, TILE_NOWHERE = 0x100 };

struct tiles_type {
    const struct world_type *world;
    const ir_type *tile, *tile_pointer;
    const struct map_type *map;
    const struct list_type *list;
    ir_function *find_or_make; /* tile *(world, key): NULL when out of memory */
    ir_function *sweep;        /* void (world): frees the empty tiles */
};

/* A world inside a function. The lists hold tiles. */
struct tiles {
    const struct tiles_type *type;
    ir_module *ir;
    ir_val *self;
    struct map by_key;
    struct list all, queues[PARITIES];
};

struct tiles tiles_param(const struct tiles_type *type);
ir_val *tiles_at(const struct tiles *tiles, struct list list, ir_val *index);

/* Places in a tile. A row is counted from the start of the parity's 18. */
ir_val *tile_row(ir_val *tile, enum parity parity, uint32_t row);
ir_val *tile_link(ir_val *tile, enum parity parity, enum link link);
ir_val *tile_idle(ir_val *tile, enum parity parity);
uint32_t tile_first_own_row(enum parity parity);
/* The key of the tile that a link leads to. */
ir_val *tile_linked_key(ir_val *tile, enum parity parity, enum link link);
/* Copies the two rows that the vertical neighbour reads into that neighbour. */
void tile_share_rows(ir_val *tile, enum parity parity, ir_val *reader);

void tiles_define_upkeep(struct tiles_type *type);
ir_function *tiles_define_step(const struct tiles_type *type);

/* ---- logic.c: a rule as boolean logic on bit planes, where each bit position is a cell ---- */

/* A number from 0 to 3 in each bit position. */
struct two_bits {
    ir_val *ones, *twos;
};

struct two_bits logic_add(ir_val *a, ir_val *b, ir_val *c);
/* The next state. `columns` count the cell's own column of three and those on either side. */
ir_val *logic_next_state(struct rule rule, ir_val *alive, const struct two_bits columns[3]);
