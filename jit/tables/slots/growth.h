/* What the two ways to rebuild share. */
#pragma once

#include "jit/tables/slots/type.h"

enum { BLOCK = CAPACITY_BLOCK };

/*
 * One allocation for the time of a rebuild. A table with groups counts the entries of each, since
 * a vector load of what was just stored in narrower pieces would stall for every entry.
 * Where allocating may throw, the counts lie in the new block, so that nothing else can be lost.
 */
struct scratch {
    ir_val *block, *bytes, *filled;
};

/* In place, the block starts with a bit for each slot. Returns false when out of memory. */
struct scratch growth_scratch(const struct slots *s, ir_val *groups, bool in_place);
/* Frees it and returns. */
void growth_return(const struct slots *s, struct scratch scratch, bool succeeded);
/* Claims a slot for a stored key. */
ir_val *growth_place(const struct slots *s, ir_function *search_new, ir_val *filled, ir_val *key);
void growth_copy_aside(const struct slots *s, const struct slots *source, ir_val *old_capacity);
/* In a copy of the table's struct, the fields stay in registers while entries are stored. */
struct slots growth_snapshot(const struct slots *s, const char *name);
ir_val *growth_blocks_in(ir_val *capacity);

void growth_in_place(const struct slots *s, ir_function *search_new, ir_val *entries);
