/* The two-table algorithm with one lookup for each neighbour update, entry by entry. */
#include "life/cells.h"
#include "life/engines/two_tables.h"

static void emit_list_changes(const struct two_tables *world)
{
    MAP_EACH (world->field, live)
        IR_IF (ir_not(count_is_in(map_peek(world->counts, live.key), world->rule.survival)))
            list_push(world->deaths, cell_of_key(world, live.key));
    MAP_EACH (world->counts, near)
        IR_IF (count_is_in(ir_deref(near.value), world->rule.birth))
            IR_IF (ir_eq(map_peek(world->field, near.key), 0))
                list_push(world->births, cell_of_key(world, near.key));
}

static void emit_births(const struct two_tables *world, ir_val *cells, ir_val *count)
{
    two_tables_make_room(world, count);
    two_tables_add_cells(world, cells, count);
}

static void emit_deaths(const struct two_tables *world, ir_val *cells, ir_val *count)
{
    IR_FOR (world->ir, i, count) {
        ir_val *cell = ir_let("cell", ir_at(cells, i));
        IR_FOR (world->ir, side, NEIGHBOURS)
            map_decrement(world->counts, key_of_cell(world, neighbour_of(cell, side)));
        map_erase(world->field, key_of_cell(world, cell));
    }
}

static void define(struct world_type *world)
{
    static const struct two_table_engine engine = {
        .emit_list_changes = emit_list_changes,
        .emit_seeding = two_tables_add_cells,
        .emit_births = emit_births,
        .emit_deaths = emit_deaths,
    };
    two_tables_define(world, &engine);
}

const struct engine upsert_engine = {
    .name = "upsert",
    .summary = "two tables; one lookup for each neighbour update",
    .define = define,
    .takes_pairs = true,
};
