#include "life/world.h"

#include "life/engines/engine.h"

#define CREATE_SYMBOL "lab_create"
#define DESTROY_SYMBOL "lab_destroy"
#define POPULATION_SYMBOL "lab_population"
#define CELLS_SYMBOL "lab_cells"

typedef void *create_function(const uint64_t *cells, uint64_t count);
typedef bool run_function(void *world, uint64_t generations);
typedef void destroy_function(void *world);
typedef uint64_t population_function(void *world);
typedef void cells_function(void *world, uint64_t *out);

static void export_lifetime(const struct world_type *type)
{
    ir_module *ir = type->generator->ir;
    ir_function *destroy = ir_function_new(ir, IR_EXPORTED, IR_VOID, DESTROY_SYMBOL);
    IR_BODY (destroy) {
        ir_val *world = world_param(type);
        ir_do(ir_call(type->destroy, world));
        generator_free_object(type->generator, world, type->layout);
    }
    IR_BODY (ir_function_new(ir, IR_EXPORTED, ir_pointer(ir, type->layout), CREATE_SYMBOL)) {
        ir_val *cells = ir_param(ir, "cells", ir_pointer(ir, IR_U64));
        ir_val *count = ir_param(ir, "count", IR_U64);
        ir_val *world = ir_let("world", generator_new_object(type->generator, type->layout));
        emit_require(world);
        IR_IF (ir_call(type->init, world, cells, count))
            ir_return(ir, world);
        ir_do(ir_call(destroy, world));
        ir_return(ir, 0);
    }
}

void world_emit(const struct generator *generator, const struct engine *engine, struct rule rule)
{
    ir_module *ir = generator->ir;
    struct world_type type = {.generator = generator, .rule = rule};
    engine->define(&type);

    export_lifetime(&type);
    IR_BODY (ir_function_new(ir, IR_EXPORTED, IR_BOOL, RUN_SYMBOL)) {
        ir_val *world = world_param(&type);
        ir_val *generations = ir_param(ir, "generations", IR_U64);
        IR_FOR (ir, generation, generations)
            emit_require(ir_call(type.step, world));
        ir_return(ir, true);
    }
    IR_BODY (ir_function_new(ir, IR_EXPORTED, IR_U64, POPULATION_SYMBOL))
        ir_return(ir, ir_call(type.population, world_param(&type)));
    IR_BODY (ir_function_new(ir, IR_EXPORTED, IR_VOID, CELLS_SYMBOL)) {
        ir_val *world = world_param(&type);
        ir_do(ir_call(type.cells, world, ir_param(ir, "out", ir_pointer(ir, IR_U64))));
    }
}

struct world {
    const struct library *library;
    void *state;
    uint64_t safe_generations; /* engines wrap around, so the host keeps them from the edge */
};

struct world *world_new(const struct library *library, const GArray *cells, GError **error)
{
    create_function *create = (create_function *)library_function(library, CREATE_SYMBOL);
    struct world world = {library, create(cells_data(cells), cells->len), 0};
    if (!world.state) {
        library_out_of_memory(library, error);
        return NULL;
    }
    cells_safe_generations(cells, &world.safe_generations, NULL);
    return g_memdup2(&world, sizeof world);
}

void world_free(struct world *world)
{
    ((destroy_function *)library_function(world->library, DESTROY_SYMBOL))(world->state);
    g_free(world);
}

bool world_advance(struct world *world, uint64_t generations, GError **error)
{
    while (generations > 0) {
        if (world->safe_generations == 0) {
            g_autoptr(GArray) cells = world_cells(world);
            if (!cells_safe_generations(cells, &world->safe_generations, error))
                return false;
        }
        const uint64_t now = MIN(generations, world->safe_generations);
        if (!((run_function *)world->library->run)(world->state, now))
            return library_out_of_memory(world->library, error);
        world->safe_generations -= now;
        generations -= now;
    }
    return true;
}

GArray *world_cells(const struct world *world)
{
    const struct library *library = world->library;
    population_function *population =
        (population_function *)library_function(library, POPULATION_SYMBOL);
    GArray *cells = g_array_set_size(cells_new(), (guint)population(world->state));
    ((cells_function *)library_function(library, CELLS_SYMBOL))(world->state,
                                                                (uint64_t *)cells->data);
    return cells;
}
