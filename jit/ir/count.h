/* Makes a finished module count the calls and divisions that it executes. */
#pragma once

#include "jit/ir/ir.h"

/* Places to add 1 to. A call through a pointer is also a call. */
struct ir_counts {
    ir_val *calls, *pointer_calls, *divisions;
};

void ir_count_executed(ir_module *ir, struct ir_counts counts);
