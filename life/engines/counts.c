/*
 * The reference engine of Pavel Zemtsov's Life series, operation for operation: every update of a
 * count is a get and then a put or a remove.
 *
 * GCC would hash once for an inlined get and put under a constant modulus, but twice under a
 * division, and two things would differ at once. So every operation takes its key through a
 * barrier.
 */
#include "jit/keys/key.h"
#include "life/cells.h"
#include "life/engines/two_tables.h"

static ir_val *get_count(const struct two_tables *world, ir_val *key)
{
    ir_val *found = map_find(world->counts, key_barrier(world->generator, key));
    ir_val *count = ir_let("count", ir_constant(world->ir, world->counts.type->value, 0));
    IR_IF (ir_ne(found, 0))
        ir_set(count, ir_deref(found));
    return count;
}

static void put_count(const struct two_tables *world, ir_val *key, ir_val *count)
{
    ir_val *stored = map_upsert(world->counts, key_barrier(world->generator, key));
    emit_require(stored);
    ir_set(ir_deref(stored), count);
}

static void emit_list_changes(const struct two_tables *world)
{
    MAP_EACH (world->field, live)
        IR_IF (ir_not(count_is_in(get_count(world, live.key), world->rule.survival)))
            list_push(world->deaths, cell_of_key(world, live.key));
    MAP_EACH (world->counts, near)
        IR_IF (count_is_in(get_count(world, near.key), world->rule.birth))
            IR_IF (ir_eq(map_find(world->field, key_barrier(world->generator, near.key)), 0))
                list_push(world->births, cell_of_key(world, near.key));
}

static void emit_births(const struct two_tables *world, ir_val *cells, ir_val *count)
{
    IR_FOR (world->ir, i, count) {
        ir_val *cell = ir_let("cell", ir_at(cells, i));
        IR_FOR (world->ir, side, NEIGHBOURS) {
            ir_val *neighbour = key_of_cell(world, neighbour_of(cell, side));
            put_count(world, neighbour, ir_add(get_count(world, neighbour), 1));
        }
        emit_require(
            map_upsert(world->field, key_barrier(world->generator, key_of_cell(world, cell))));
    }
}

static void emit_deaths(const struct two_tables *world, ir_val *cells, ir_val *count)
{
    IR_FOR (world->ir, i, count) {
        ir_val *cell = ir_let("cell", ir_at(cells, i));
        IR_FOR (world->ir, side, NEIGHBOURS) {
            ir_val *neighbour = key_of_cell(world, neighbour_of(cell, side));
            ir_val *before = get_count(world, neighbour);
            IR_IF (ir_eq(before, 1))
                map_erase(world->counts, key_barrier(world->generator, neighbour));
            IR_ELSE (world->ir)
                put_count(world, neighbour, ir_sub(before, 1));
        }
        map_erase(world->field, key_barrier(world->generator, key_of_cell(world, cell)));
    }
}

static void define(struct world_type *world)
{
    static const struct two_table_engine engine = {
        .emit_list_changes = emit_list_changes,
        .emit_seeding = emit_births,
        .emit_births = emit_births,
        .emit_deaths = emit_deaths,
    };
    two_tables_define(world, &engine);
}

const struct engine counts_engine = {
    .name = "counts",
    .summary = "two tables; a get and then a put for each neighbour update",
    .define = define,
    .takes_pairs = true,
};
