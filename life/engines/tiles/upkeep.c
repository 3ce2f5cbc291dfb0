/* Making tiles and freeing them: the only work that goes through the hash table. */
#include "life/engines/tiles/tiles.h"

/* Keeps a lone glider from sweeping at every tile that it enters. */
enum { SPARE_TILES = 64 };

static ir_val *nowhere(const struct tiles *tiles)
{
    return ir_address(ir_field(tiles->self, "nowhere"));
}

static void emit_link(const struct tiles *tiles, ir_val *tile, enum parity parity, enum link link)
{
    ir_set(tile_link(tile, parity, link), nowhere(tiles));
    ir_val *found = map_find(tiles->by_key, tile_linked_key(tile, parity, link));
    IR_IF (ir_ne(found, 0)) {
        ir_val *neighbour =
            ir_let("neighbour", ir_cast(tiles->type->tile_pointer, ir_deref(found)));
        ir_set(tile_link(tile, parity, link), neighbour);
        ir_set(tile_link(neighbour, !parity, link), tile);
    }
}

static void emit_make(const struct tiles *tiles, ir_val *key, ir_val *stored)
{
    ir_comment(tiles->ir, "A step fills its queue without checking for room, and writes one past.");
    list_make_room(tiles->all, ir_u64(tiles->ir, 1));
    for (enum parity parity = EVEN; parity < PARITIES; parity++)
        list_reserve(tiles->queues[parity], ir_add(list_count(tiles->all), 2));
    ir_val *tile =
        ir_let("tile", generator_new_object(tiles->type->world->generator, tiles->type->tile));
    emit_require(tile);
    list_push(tiles->all, ir_cast(IR_U64, tile));
    ir_set(stored, ir_cast(IR_U64, tile));
    ir_set(ir_field(tile, "key"), key);
    for (enum parity parity = EVEN; parity < PARITIES; parity++) {
        ir_set(tile_idle(tile, parity), TILE_IDLE);
        for (enum link link = 0; link < LINKS; link++)
            emit_link(tiles, tile, parity, link);
    }
    ir_return(tiles->ir, tile);
}

static ir_function *define_find_or_make(const struct tiles_type *type)
{
    ir_function *function = ir_function_new(type->world->generator->ir, IR_DIRECT,
                                            type->tile_pointer, "find_or_make_tile");
    IR_BODY (function) {
        const struct tiles tiles = tiles_param(type);
        ir_val *key = ir_param(tiles.ir, "key", IR_U64);
        ir_val *stored = map_upsert(tiles.by_key, key);
        emit_require(stored);
        IR_IF (ir_ne(ir_deref(stored), 0))
            ir_return(tiles.ir, ir_cast(type->tile_pointer, ir_deref(stored)));
        emit_make(&tiles, key, ir_deref(stored));
    }
    return function;
}

/* The rows that it holds for a neighbour count too, since a third tile reads them there. */
static ir_val *is_unused(ir_val *tile)
{
    ir_val *bits = ir_let("bits", ir_constant(ir_module_of(tile), IR_LANES, 0));
    for (enum parity parity = EVEN; parity < PARITIES; parity++)
        for (uint32_t row = 0; row <= TILE_HALO; row += TILE_HALO)
            ir_or_into(bits, ir_load_lanes(ir_address(tile_row(tile, parity, row))));
    ir_val *sleeps = ir_ne(ir_and(tile_idle(tile, EVEN), tile_idle(tile, ODD)), TILE_QUEUED);
    return ir_both(sleeps, ir_eq(ir_zero_lanes(bits), UINT32_MAX));
}

static ir_function *define_sweep(const struct tiles_type *type)
{
    const struct generator *generator = type->world->generator;
    ir_function *sweep = ir_function_new(generator->ir, IR_DIRECT, IR_VOID, "free_empty_tiles");
    IR_BODY (sweep) {
        const struct tiles tiles = tiles_param(type);
        ir_val *kept = ir_let("kept", ir_u64(tiles.ir, 0));
        IR_FOR (tiles.ir, i, list_count(tiles.all)) {
            ir_val *tile = tiles_at(&tiles, tiles.all, i);
            IR_IF (is_unused(tile)) {
                for (enum parity parity = EVEN; parity < PARITIES; parity++)
                    for (enum link link = 0; link < LINKS; link++)
                        ir_set(tile_link(tile_link(tile, parity, link), !parity, link),
                               nowhere(&tiles));
                map_erase(tiles.by_key, ir_field(tile, "key"));
                generator_free_object(generator, tile, type->tile);
                ir_continue(tiles.ir);
            }
            ir_set(list_at(tiles.all, kept), list_at(tiles.all, i));
            ir_add_to(kept, 1);
        }
        ir_set(list_count(tiles.all), kept);
        ir_set(ir_field(tiles.self, "sweep_at"), ir_add(ir_mul(kept, 2), SPARE_TILES));
    }
    return sweep;
}

void tiles_define_upkeep(struct tiles_type *type)
{
    type->find_or_make = define_find_or_make(type);
    type->sweep = define_sweep(type);
}
