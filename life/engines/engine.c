/* The registry of engines, and what all of them use. */
#include "life/engines/engine.h"

const struct engine *const engines[] = {&counts_engine, &upsert_engine, &bulk_engine, &tiles_engine,
                                        NULL};

const struct engine *engine_named(const char *name)
{
    for (const struct engine *const *engine = engines; *engine; engine++)
        if (g_str_equal((*engine)->name, name))
            return *engine;
    return NULL;
}

ir_val *world_param(const struct world_type *world)
{
    ir_module *ir = world->generator->ir;
    return ir_param(ir, "world", ir_pointer(ir, world->layout));
}

void emit_require(ir_val *succeeded)
{
    IR_IF (ir_unlikely(ir_type_of(succeeded) == IR_BOOL ? ir_not(succeeded) : ir_eq(succeeded, 0)))
        ir_return(ir_module_of(succeeded), false);
}
