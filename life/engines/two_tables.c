#include "life/engines/two_tables.h"

#include "jit/keys/key.h"
#include "life/cells.h"

struct parts {
    const struct world_type *type;
    const struct map_type *field, *counts;
    const struct list_type *list;
};

ir_val *count_is_in(ir_val *count, uint32_t counts)
{
    if (__builtin_popcount(counts) == 1)
        return ir_eq(count, (uint32_t)__builtin_ctz(counts));
    return ir_ne(ir_and(ir_shr(ir_u64(ir_module_of(count), counts), ir_cast(IR_U64, count)), 1), 0);
}

ir_val *neighbour_of(ir_val *cell, ir_val *which)
{
    ir_val *steps =
        ir_constants(ir_module_of(cell), "neighbour_steps", IR_U64, neighbour_steps, NEIGHBOURS);
    return ir_let("neighbour", ir_add(cell, ir_at(steps, which)));
}

static bool has_wide_keys(const struct two_tables *world)
{
    return ir_size_of(world->generator->key) > sizeof(uint64_t);
}

ir_val *key_of_cell(const struct two_tables *world, ir_val *cell)
{
    if (!has_wide_keys(world))
        return world->generator->key == IR_U64 ? cell : key_of_word(world->generator, cell);
    ir_val *key = ir_local(world->ir, "key", world->generator->key);
    ir_set(ir_field(key, "f0"), ir_and(cell, UINT32_MAX));
    ir_set(ir_field(key, "f1"), ir_shr(cell, 32));
    return key;
}

ir_val *cell_of_key(const struct two_tables *world, ir_val *key)
{
    if (!has_wide_keys(world))
        return key_word(world->generator, key, 0);
    return ir_or(ir_field(key, "f0"), ir_shl(ir_field(key, "f1"), 32));
}

void two_tables_make_room(const struct two_tables *world, ir_val *births)
{
    emit_require(map_reserve(world->field, ir_add(map_size(world->field), births)));
}

void two_tables_add_cells(const struct two_tables *world, ir_val *cells, ir_val *count)
{
    IR_FOR (world->ir, i, count) {
        ir_val *cell = ir_let("cell", ir_at(cells, i));
        IR_FOR (world->ir, side, NEIGHBOURS)
            emit_require(
                map_increment(world->counts, key_of_cell(world, neighbour_of(cell, side))));
        emit_require(map_upsert(world->field, key_of_cell(world, cell)));
    }
}

static struct two_tables world_of(const struct parts *parts, ir_val *world)
{
    return (struct two_tables){
        .generator = parts->type->generator,
        .ir = ir_module_of(world),
        .rule = parts->type->rule,
        .field = {parts->field, ir_address(ir_field(world, "field"))},
        .counts = {parts->counts, ir_address(ir_field(world, "counts"))},
        .births = {parts->list, ir_field(world, "births")},
        .deaths = {parts->list, ir_field(world, "deaths")},
    };
}

static void define_step(struct world_type *type, const struct parts *parts,
                        const struct two_table_engine *engine)
{
    type->step = ir_function_new(type->generator->ir, IR_INLINE, IR_BOOL, "world_step");
    IR_BODY (type->step) {
        const struct two_tables world = world_of(parts, world_param(type));
        ir_set(list_count(world.births), 0);
        ir_set(list_count(world.deaths), 0);
        engine->emit_list_changes(&world);
        engine->emit_births(&world, ir_let("born", ir_field(world.births.self, "items")),
                            ir_let("births", list_count(world.births)));
        engine->emit_deaths(&world, ir_let("dead", ir_field(world.deaths.self, "items")),
                            ir_let("deaths", list_count(world.deaths)));
        ir_return(world.ir, true);
    }
}

static void define_lifetime(struct world_type *type, const struct parts *parts,
                            const struct two_table_engine *engine)
{
    ir_module *ir = type->generator->ir;
    type->init = ir_function_new(ir, IR_INLINE, IR_BOOL, "world_init");
    IR_BODY (type->init) {
        const struct two_tables world = world_of(parts, world_param(type));
        ir_val *cells = ir_param(ir, "cells", ir_pointer(ir, IR_U64));
        ir_val *count = ir_param(ir, "count", IR_U64);
        emit_require(ir_both(map_init(world.field), map_init(world.counts)));
        engine->emit_seeding(&world, cells, count);
        ir_return(ir, true);
    }

    type->destroy = ir_function_new(ir, IR_COLD, IR_VOID, "world_destroy");
    IR_BODY (type->destroy) {
        const struct two_tables world = world_of(parts, world_param(type));
        map_destroy(world.field);
        map_destroy(world.counts);
        list_destroy(world.births);
        list_destroy(world.deaths);
    }
}

static void define_census(struct world_type *type, const struct parts *parts)
{
    ir_module *ir = type->generator->ir;
    type->population = ir_function_new(ir, IR_INLINE, IR_U64, "world_population");
    IR_BODY (type->population)
        ir_return(ir, map_size(world_of(parts, world_param(type)).field));

    type->cells = ir_function_new(ir, IR_INLINE, IR_VOID, "world_cells");
    IR_BODY (type->cells) {
        const struct two_tables world = world_of(parts, world_param(type));
        ir_val *out = ir_param(ir, "out", ir_pointer(ir, IR_U64));
        ir_val *written = ir_let("written", ir_u64(ir, 0));
        MAP_EACH (world.field, live) {
            ir_set(ir_at(out, written), cell_of_key(&world, live.key));
            ir_add_to(written, 1);
        }
    }
}

void two_tables_define(struct world_type *type, const struct two_table_engine *engine)
{
    const struct generator *generator = type->generator;
    struct parts parts = {.type = type};
    parts.field = map_define(generator, "field", MAP_SET);
    parts.counts = map_define(generator, "counts", MAP_BYTES);
    parts.list = list_define(generator);

    ir_type *layout = ir_struct(generator->ir, "world");
    ir_add_field(layout, "field", parts.field->layout, "the live cells");
    ir_add_field(layout, "counts", parts.counts->layout, "a cell's live neighbours, if it has any");
    ir_add_field(layout, "births", parts.list->layout, NULL);
    ir_add_field(layout, "deaths", parts.list->layout, NULL);
    type->layout = layout;

    define_lifetime(type, &parts, engine);
    define_step(type, &parts, engine);
    define_census(type, &parts);
}
