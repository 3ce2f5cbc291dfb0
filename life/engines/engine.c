/* The registry of engines, and what all of them use. */
#include "life/engines/engine.h"
#include "life/error.h"

const struct engine *const engines[] = {&counts_engine, &upsert_engine, &bulk_engine, &tiles_engine,
                                        NULL};

bool engine_takes(const struct engine *engine, const struct key_type *type)
{
    return type == KEY_INTEGER ||
           (engine->takes_pairs &&
            (type == key_type_named("u32+u32", NULL) || type == key_type_named("u64+u64", NULL)));
}

bool engine_check(const struct engine *engine, const struct key_type *type, GError **error)
{
    if (!engine_takes(engines[0], type))
        return life_fail(
            error,
            "Life's keys are cells, so it cannot run with --key-type=%s; give integer, u32+u32 or "
            "u64+u64, or use the kernels, as in `lab compare --on=hash,table`",
            type->name);
    return engine_takes(engine, type) ||
           life_fail(
               error,
               "the %s engine needs a cell to be one word; with --key-type=%s use counts or upsert",
               engine->name, type->name);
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
