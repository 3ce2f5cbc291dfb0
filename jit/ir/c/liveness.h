/*
 * Which functions, statements and variables matter. One generator serves many variants, and leaves
 * in each some code that only the others need.
 */
#pragma once

#include "jit/ir/tree.h"

struct liveness {
    GHashTable *live;   /* functions, statements, and variables that are read */
    GHashTable *passed; /* parameters that must be passed even if they are never read */
};

struct liveness liveness_new(const ir_module *ir, const GPtrArray *roots);
void liveness_clear(struct liveness *liveness);

bool is_live(const struct liveness *liveness, const void *node);
bool is_passed(const struct liveness *liveness, const ir_val *param);
/* The variable that `place` is, or is a part of. NULL for memory behind a pointer. */
const ir_val *variable_of(const ir_val *place);
/* Whether the statement is an assignment to a local that nothing reads. */
bool sets_dead_local(const struct liveness *liveness, const struct ir_statement *statement);
