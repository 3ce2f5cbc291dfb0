/* One generation. A tile's step has one branch, for a neighbour that does not exist yet. */
#include "life/engines/tiles/tiles.h"

/* The tile's columns moved by `by`, with the first of the tile beside it filling the gap. */
static ir_val *moved(ir_val *own, ir_val *beside, enum parity parity, uint32_t by)
{
    if (by == 0)
        return own;
    if (parity == EVEN)
        return ir_let("moved", ir_or(ir_shr(own, by), ir_shl(beside, TILE_SIDE - by)));
    return ir_let("moved", ir_or(ir_shl(own, by), ir_shr(beside, TILE_SIDE - by)));
}

/* Counts each column of three, and leaves the middle row in `middle`. */
static struct two_bits emit_column_sums(ir_val *tile, enum parity parity, ir_val **middle)
{
    ir_val *rows[3];
    for (uint32_t i = 0; i < 3; i++)
        rows[i] = ir_let("rows", ir_load_lanes(ir_address(tile_row(tile, parity, i))));
    *middle = rows[1];
    return logic_add(rows[0], rows[1], rows[2]);
}

static ir_val *emit_next_rows(struct rule rule, ir_val *tile, enum parity parity)
{
    ir_val *own_cells, *beside_cells;
    ir_val *beside_tile = ir_let("beside", tile_link(tile, parity, LINK_BESIDE));
    const struct two_bits own = emit_column_sums(tile, parity, &own_cells);
    const struct two_bits beside = emit_column_sums(beside_tile, parity, &beside_cells);
    struct two_bits columns[3];
    for (uint32_t by = 0; by < 3; by++) {
        columns[by].ones = moved(own.ones, beside.ones, parity, by);
        columns[by].twos = moved(own.twos, beside.twos, parity, by);
    }
    return ir_let("next",
                  logic_next_state(rule, moved(own_cells, beside_cells, parity, 1), columns));
}

/* All ones if any of the lanes that `rows` selects is not zero. */
static ir_val *any_of(const char *name, ir_val *zero_lanes, uint32_t rows)
{
    ir_val *some = ir_lt(ir_or(ir_cast(IR_U32, zero_lanes), ~rows), UINT32_MAX);
    return ir_let(name, ir_negate(ir_cast(IR_U32, some)));
}

/* The tiles that read a changed tile, and for each TILE_IDLE if it is now to be queued. */
struct readers {
    ir_val *tiles[LINKS], *affected[LINKS], *woken[LINKS];
};

static void emit_look_at_reader(const struct readers *readers, enum parity parity, enum link link)
{
    ir_set(readers->woken[link],
           ir_and(tile_idle(readers->tiles[link], !parity), readers->affected[link]));
}

static struct readers emit_readers(const struct tiles *tiles, ir_val *tile, enum parity parity,
                                   ir_val *same_rows, ir_val *same_edge, ir_val *queued)
{
    const uint32_t shared_rows = parity == EVEN ? 0xF0000000 : 0x0000000F;
    struct readers readers;
    readers.affected[LINK_BESIDE] = any_of("beside_affected", same_edge, UINT32_MAX);
    readers.affected[LINK_VERTICAL] = any_of("vertical_affected", same_rows, shared_rows);
    readers.affected[LINK_CORNER] = any_of("corner_affected", same_edge, shared_rows);
    for (enum link link = 0; link < LINKS; link++) {
        readers.tiles[link] = ir_let("reader", tile_link(tile, parity, link));
        readers.woken[link] = ir_local(tiles->ir, "woken", IR_U32);
        emit_look_at_reader(&readers, parity, link);
    }
    ir_val *all = ir_add(ir_add(readers.woken[0], readers.woken[1]), readers.woken[2]);
    IR_IF (ir_unlikely(ir_ge(all, TILE_NOWHERE))) {
        ir_set(list_count(tiles->queues[!parity]), queued);
        for (enum link link = 0; link < LINKS; link++) {
            IR_IF (ir_eq(readers.woken[link], TILE_NOWHERE)) {
                ir_set(readers.tiles[link], ir_call(tiles->type->find_or_make, tiles->self,
                                                    tile_linked_key(tile, parity, link)));
                emit_require(readers.tiles[link]);
                ir_set(readers.woken[link], TILE_IDLE);
            }
        }
    }
    return readers;
}

static void emit_wake(ir_val *queue, ir_val *queued, ir_val *tile, enum parity parity,
                      ir_val *woken)
{
    ir_set(ir_at(queue, queued), ir_cast(IR_U64, tile));
    ir_add_to(queued, ir_cast(IR_U64, woken));
    ir_sub_from(tile_idle(tile, parity), woken);
}

static void emit_step_tile(const struct tiles *tiles, ir_val *tile, enum parity parity,
                           ir_val *queued)
{
    const enum parity after = !parity;
    const uint32_t shared_columns = parity == EVEN ? 0xC000 : 0x0003;
    ir_set(tile_idle(tile, parity), TILE_IDLE);
    ir_val *next = emit_next_rows(tiles->type->world->rule, tile, parity);
    ir_val *rows = ir_address(tile_row(tile, after, tile_first_own_row(after)));
    ir_val *changed = ir_let("changed", ir_xor(next, ir_load_lanes(rows)));
    ir_store_lanes(rows, next);

    ir_val *same_rows = ir_let("same_rows", ir_zero_lanes(changed));
    ir_val *same_edge = ir_let("same_edge", ir_zero_lanes(ir_and(changed, shared_columns)));
    const struct readers readers = emit_readers(tiles, tile, parity, same_rows, same_edge, queued);
    tile_share_rows(tile, after, readers.tiles[LINK_VERTICAL]);
    ir_val *queue = ir_let("queue", ir_field(tiles->queues[after].self, "items"));
    ir_val *affected = any_of("affected", same_rows, UINT32_MAX);
    emit_wake(queue, queued, tile, after,
              ir_let("woken", ir_and(tile_idle(tile, after), affected)));
    for (enum link link = 0; link < LINKS; link++)
        emit_wake(queue, queued, readers.tiles[link], after, readers.woken[link]);
}

static void emit_generation(const struct tiles *tiles, enum parity parity)
{
    const struct list now = tiles->queues[parity], next = tiles->queues[!parity];
    ir_val *queued = ir_let("queued", list_count(next));
    ir_val *awake = ir_let("awake", list_count(now));
    IR_FOR (tiles->ir, i, awake)
        emit_step_tile(tiles, tiles_at(tiles, now, i), parity, queued);
    ir_set(list_count(next), queued);
    ir_set(list_count(now), 0);
}

ir_function *tiles_define_step(const struct tiles_type *type)
{
    ir_function *step =
        ir_function_new(type->world->generator->ir, IR_INLINE, IR_BOOL, "world_step");
    IR_BODY (step) {
        const struct tiles tiles = tiles_param(type);
        ir_val *parity = ir_field(tiles.self, "parity");
        IR_IF (ir_eq(parity, EVEN))
            emit_generation(&tiles, EVEN);
        IR_ELSE (tiles.ir)
            emit_generation(&tiles, ODD);
        ir_xor_into(parity, 1);
        IR_IF (ir_unlikely(ir_ge(list_count(tiles.all), ir_field(tiles.self, "sweep_at"))))
            ir_do(ir_call(type->sweep, tiles.self));
        ir_return(tiles.ir, true);
    }
    return step;
}
