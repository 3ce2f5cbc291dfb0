/* A rule as boolean logic on bit planes, where each bit position is a cell of its own. */
#pragma once

#include "jit/ir/ir.h"
#include "life/rule.h"

/* A number from 0 to 3 in each bit position. */
struct two_bits {
    ir_val *ones, *twos;
};

struct two_bits logic_add(ir_val *a, ir_val *b, ir_val *c);
/* The next state. `columns` count the cell's own column of three and those on either side. */
ir_val *logic_next_state(struct rule rule, ir_val *alive, const struct two_bits columns[3]);
