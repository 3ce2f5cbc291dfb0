/* The layout of tiles and of their world, seeding it, and reading its cells back. */
#include "life/engines/tiles/tiles.h"

#include "life/cells.h"

/* A tile's key is its first cell over TILE_SIDE, so keys step as cells do. */
static const uint64_t WITHIN_TILE = (TILE_SIDE - 1) * (CELL_DX + CELL_DY);
static const uint64_t LINK_STEPS[LINKS] = {CELL_DX, CELL_DY, CELL_DX + CELL_DY};

struct tiles tiles_param(const struct tiles_type *type)
{
    ir_val *world = world_param(type->world);
    return (struct tiles){
        .type = type,
        .ir = ir_module_of(world),
        .self = world,
        .by_key = {type->map, ir_address(ir_field(world, "by_key"))},
        .all = {type->list, ir_field(world, "all")},
        .queues = {{type->list, ir_field(world, "even_queue")},
                   {type->list, ir_field(world, "odd_queue")}},
    };
}

ir_val *tiles_at(const struct tiles *tiles, struct list list, ir_val *index)
{
    return ir_let("tile", ir_cast(tiles->type->tile_pointer, list_at(list, index)));
}

ir_val *tile_row(ir_val *tile, enum parity parity, uint32_t row)
{
    return ir_at(ir_field(tile, "rows"), parity * TILE_ROWS + row);
}

ir_val *tile_link(ir_val *tile, enum parity parity, enum link link)
{
    return ir_at(ir_field(tile, "links"), parity * LINKS + link);
}

ir_val *tile_idle(ir_val *tile, enum parity parity)
{
    return ir_at(ir_field(tile, "idle"), parity);
}

uint32_t tile_first_own_row(enum parity parity)
{
    return parity == EVEN ? 0 : TILE_HALO;
}

ir_val *tile_linked_key(ir_val *tile, enum parity parity, enum link link)
{
    return ir_binary(parity == EVEN ? IR_ADD : IR_SUB, ir_field(tile, "key"),
                     IR_OPERAND(LINK_STEPS[link]));
}

void tile_share_rows(ir_val *tile, enum parity parity, ir_val *reader)
{
    const uint32_t from = parity == EVEN ? 0 : TILE_SIDE, to = TILE_SIDE - from;
    ir_val *upper = ir_let("upper", tile_row(tile, parity, from));
    ir_val *lower = ir_let("lower", tile_row(tile, parity, from + 1));
    ir_set(tile_row(reader, parity, to), upper);
    ir_set(tile_row(reader, parity, to + 1), lower);
}

static void define_layout(struct tiles_type *type, struct world_type *world)
{
    ir_module *ir = world->generator->ir;
    type->map = map_define(world->generator, "tile_map", MAP_WORDS);
    type->list = list_define(world->generator);

    ir_type *tile = ir_struct(ir, "tile");
    type->tile = tile;
    type->tile_pointer = ir_pointer(ir, tile);
    ir_add_field(tile, "rows", ir_array(ir, IR_U16, PARITIES * TILE_ROWS), "even, then odd");
    ir_add_field(tile, "idle", ir_array(ir, IR_U32, PARITIES), "0 while in that parity's queue");
    ir_add_field(tile, "links", ir_array(ir, type->tile_pointer, PARITIES * LINKS),
                 "right, below, both; left, above, both");
    ir_add_field(tile, "key", IR_U64, NULL);

    ir_type *layout = ir_struct(ir, "world");
    ir_add_field(layout, "by_key", type->map->layout, NULL);
    ir_add_field(layout, "all", type->list->layout, NULL);
    ir_add_field(layout, "even_queue", type->list->layout, "tiles to step from an even generation");
    ir_add_field(layout, "odd_queue", type->list->layout, NULL);
    ir_add_field(layout, "parity", IR_U64, "of the present generation");
    ir_add_field(layout, "sweep_at", IR_U64, "the number of tiles at which empty ones are freed");
    ir_add_field(layout, "nowhere", tile, NULL);
    world->layout = layout;
}

static ir_val *emit_find_or_make(const struct tiles *tiles, const char *name, ir_val *key)
{
    ir_val *tile = ir_let(name, ir_call(tiles->type->find_or_make, tiles->self, key));
    emit_require(tile);
    return tile;
}

static void emit_seed(const struct tiles *tiles, ir_val *cell)
{
    ir_val *tile = emit_find_or_make(tiles, "tile", ir_div(ir_and(cell, ~WITHIN_TILE), TILE_SIDE));
    ir_val *bit = ir_shl(ir_u64(tiles->ir, 1), ir_rem(ir_div(cell, CELL_DX), TILE_SIDE));
    ir_or_into(ir_at(ir_field(tile, "rows"), ir_rem(cell, TILE_SIDE)), ir_cast(IR_U16, bit));
}

/* The odd rows start empty, which the even ones do not follow from, so no tile may sleep yet. */
static void emit_queue_all(const struct tiles *tiles)
{
    IR_FOR (tiles->ir, i, list_count(tiles->all)) {
        ir_val *tile = tiles_at(tiles, tiles->all, i);
        for (enum parity parity = EVEN; parity < PARITIES; parity++) {
            ir_set(tile_idle(tile, parity), TILE_QUEUED);
            list_push(tiles->queues[parity], list_at(tiles->all, i));
        }
    }
}

static ir_function *define_init(const struct tiles_type *type)
{
    ir_function *init =
        ir_function_new(type->world->generator->ir, IR_INLINE, IR_BOOL, "world_init");
    IR_BODY (init) {
        const struct tiles tiles = tiles_param(type);
        ir_val *cells = ir_param(tiles.ir, "cells", ir_pointer(tiles.ir, IR_U64));
        ir_val *count = ir_param(tiles.ir, "count", IR_U64);
        emit_require(map_init(tiles.by_key));
        for (enum parity parity = EVEN; parity < PARITIES; parity++)
            ir_set(tile_idle(ir_field(tiles.self, "nowhere"), parity), TILE_NOWHERE);
        IR_FOR (tiles.ir, i, count)
            emit_seed(&tiles, ir_let("cell", ir_at(cells, i)));

        ir_comment(tiles.ir, "Make the tiles that read the seeded ones.");
        ir_val *seeded = ir_let("seeded", list_count(tiles.all));
        IR_FOR (tiles.ir, i, seeded) {
            ir_val *tile = tiles_at(&tiles, tiles.all, i);
            for (enum link link = 0; link < LINKS; link++)
                emit_find_or_make(&tiles, "reader", tile_linked_key(tile, ODD, link));
            tile_share_rows(tile, EVEN, tile_link(tile, ODD, LINK_VERTICAL));
        }
        emit_queue_all(&tiles);
        ir_return(tiles.ir, true);
    }
    return init;
}

static ir_function *define_destroy(const struct tiles_type *type)
{
    const struct generator *generator = type->world->generator;
    ir_function *destroy = ir_function_new(generator->ir, IR_COLD, IR_VOID, "world_destroy");
    IR_BODY (destroy) {
        const struct tiles tiles = tiles_param(type);
        IR_FOR (tiles.ir, i, list_count(tiles.all))
            generator_free_object(generator, tiles_at(&tiles, tiles.all, i), type->tile);
        map_destroy(tiles.by_key);
        list_destroy(tiles.all);
        list_destroy(tiles.queues[EVEN]);
        list_destroy(tiles.queues[ODD]);
    }
    return destroy;
}

/* Counts the live cells, and writes them to `out` unless that is NULL. */
static ir_val *emit_census(const struct tiles *tiles, ir_val *out)
{
    ir_val *parity = ir_let("parity", ir_field(tiles->self, "parity"));
    ir_val *count = ir_let("count", ir_u64(tiles->ir, 0));
    IR_FOR (tiles->ir, i, list_count(tiles->all)) {
        ir_val *tile = tiles_at(tiles, tiles->all, i);
        IR_FOR (tiles->ir, y, TILE_SIDE) {
            ir_val *row =
                ir_at(ir_field(tile, "rows"), ir_add(ir_mul(parity, TILE_ROWS + TILE_HALO), y));
            ir_val *bits = ir_let("bits", ir_cast(IR_U64, row));
            IR_WHILE (ir_ne(bits, 0)) {
                ir_val *corner = ir_add(ir_mul(ir_field(tile, "key"), TILE_SIDE),
                                        ir_mul(parity, CELL_DX + CELL_DY));
                if (out)
                    ir_set(ir_at(out, count),
                           ir_add(ir_add(corner, ir_mul(ir_trailing_zeros(bits), CELL_DX)), y));
                ir_add_to(count, 1);
                ir_set(bits, ir_and(bits, ir_sub(bits, 1)));
            }
        }
    }
    return count;
}

static void define(struct world_type *world)
{
    ir_module *ir = world->generator->ir;
    struct tiles_type type = {.world = world};
    define_layout(&type, world);
    tiles_define_upkeep(&type);
    world->init = define_init(&type);
    world->destroy = define_destroy(&type);
    world->step = tiles_define_step(&type);

    world->population = ir_function_new(ir, IR_INLINE, IR_U64, "world_population");
    IR_BODY (world->population) {
        const struct tiles tiles = tiles_param(&type);
        ir_return(ir, emit_census(&tiles, NULL));
    }
    world->cells = ir_function_new(ir, IR_INLINE, IR_VOID, "world_cells");
    IR_BODY (world->cells) {
        const struct tiles tiles = tiles_param(&type);
        emit_census(&tiles, ir_param(ir, "out", ir_pointer(ir, IR_U64)));
    }
}

const struct engine tiles_engine = {
    .name = "tiles",
    .summary = "bit-parallel 16 by 16 tiles, found through the table, that sleep when stable",
    .define = define,
};
