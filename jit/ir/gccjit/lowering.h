/* What the files of the libgccjit back end share. Only they and jit/target/ see libgccjit.h. */
#pragma once

#include <libgccjit.h>

#include "jit/ir/tree.h"
#include "jit/variant.h"

struct lowering {
    gcc_jit_context *context;
    enum isa isa;
    GHashTable *made;      /* a node of the tree -> its libgccjit object */
    GHashTable *addresses; /* an IR_INDIRECT function -> the function that hides its address */
    gcc_jit_function *primitives[IR_PRIMITIVE_COUNT];
};

gcc_jit_type *lower_type(struct lowering *lowering, const ir_type *type);
gcc_jit_rvalue *lower_value(struct lowering *lowering, const ir_val *value);
gcc_jit_lvalue *lower_place(struct lowering *lowering, const ir_val *place);
gcc_jit_rvalue *lower_primitive(struct lowering *lowering, const ir_val *value,
                                gcc_jit_rvalue **operands);
/* The address of an IR_INDIRECT function, hidden so that GCC cannot turn the call direct. */
gcc_jit_rvalue *lower_hidden_address(struct lowering *lowering, const ir_function *function);

/* From jit/target/: tells the context which instructions it may use. */
void target_configure(const struct lowering *lowering);
