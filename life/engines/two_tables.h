/*
 * What the engines of the two-table algorithm share. `field` is the set of live cells, and `counts`
 * maps each cell that has live neighbours to their number. A step lists the cells that change,
 * then applies the births, then the deaths.
 */
#pragma once

#include "jit/tables/bulk.h"
#include "life/engines/engine.h"
#include "life/engines/list.h"

/* A world inside a function that returns false when out of memory. */
struct two_tables {
    const struct generator *generator;
    ir_module *ir;
    struct rule rule;
    struct map field, counts;
    struct list births, deaths;
};

struct two_table_engine {
    void (*emit_list_changes)(const struct two_tables *world);
    /* `cells` points to `count` of them. */
    void (*emit_seeding)(const struct two_tables *world, ir_val *cells, ir_val *count);
    void (*emit_births)(const struct two_tables *world, ir_val *cells, ir_val *count);
    void (*emit_deaths)(const struct two_tables *world, ir_val *cells, ir_val *count);
};

void two_tables_define(struct world_type *type, const struct two_table_engine *engine);

/* Births, with one lookup for each neighbour. */
void two_tables_add_cells(const struct two_tables *world, ir_val *cells, ir_val *count);

/* The tables' key for a cell, and back. A pair holds y and then x, as the halves of a word lie. */
ir_val *key_of_cell(const struct two_tables *world, ir_val *cell);
ir_val *cell_of_key(const struct two_tables *world, ir_val *key);

/* Whether a number of neighbours is one of `counts`, a rule's birth or survival. */
ir_val *count_is_in(ir_val *count, uint32_t counts);
/* The cell of neighbour number `which`. */
ir_val *neighbour_of(ir_val *cell, ir_val *which);
/* Births may come in hash order, and would pile up at one end of a field that had yet to grow. */
void two_tables_make_room(const struct two_tables *world, ir_val *births);
