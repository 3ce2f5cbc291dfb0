/*
 * The two-table algorithm in batches. SIMD scans copy out the keys to examine, the lists of changes
 * are filtered without branches, and large tables are prefetched a few cells ahead.
 */
#include "life/cells.h"
#include "life/engines/two_tables.h"

enum {
    /* Below this many counts, the tables stay in the second-level cache. */
    LARGE = 1 << 15,
    CELLS_AHEAD = 4,
    LOOKUPS_AHEAD = 16,
};

static ir_val *is_large(const struct two_tables *world)
{
    return ir_let("large", ir_gt(map_size(world->counts), LARGE));
}

/*
 * Lists each key of `scanned` whose value is `wanted` there, and whose value in `consulted` is one
 * of `changing`.
 */
static void emit_filter(const struct two_tables *world, struct map scanned, uint32_t wanted,
                        struct map consulted, uint32_t changing, struct list changes)
{
    ir_module *ir = world->ir;
    ir_val *batch = ir_local(ir, "batch", ir_array(ir, IR_U64, MAP_SCAN_ROOM));
    ir_val *iterator = map_begin(scanned);
    ir_val *large = is_large(world);
    IR_LOOP (ir) {
        ir_val *count = map_scan(scanned, iterator, ir_address(ir_at(batch, 0)), wanted);
        IR_IF (ir_eq(count, 0))
            ir_break(ir);
        list_make_room(changes, count);
        ir_val *out = ir_let("out", ir_address(list_at(changes, list_count(changes))));
        ir_val *kept = ir_let("kept", ir_u64(ir, 0));
        IR_FOR (ir, i, count) {
            IR_IF (ir_both(large, ir_lt(ir_add(i, LOOKUPS_AHEAD), count)))
                map_prefetch(consulted, ir_at(batch, ir_add(i, LOOKUPS_AHEAD)));
            ir_val *cell = ir_let("cell", ir_at(batch, i));
            ir_val *changes_state = count_is_in(map_peek(consulted, cell), changing);
            ir_set(ir_at(out, kept), cell);
            ir_add_to(kept, ir_cast(IR_U64, changes_state));
        }
        ir_add_to(list_count(changes), kept);
        IR_IF (ir_lt(count, MAP_SCAN_BATCH))
            ir_break(ir);
    }
}

static void emit_list_changes(const struct two_tables *world)
{
    const uint32_t any_count = (2U << NEIGHBOURS) - 1, absent = 1U << 0;
    emit_filter(world, world->field, 0, world->counts, any_count & ~world->rule.survival,
                world->deaths);
    if (world->rule.birth)
        emit_filter(world, world->counts, world->rule.birth, world->field, absent, world->births);
}

/* The neighbours are spelt out, so that a multiplicative hash of each folds into one addition. */
static void emit_birth(const struct two_tables *world, ir_val *cell)
{
    for (size_t side = 0; side < NEIGHBOURS; side++)
        emit_require(map_increment(world->counts, ir_add(cell, neighbour_steps[side])));
    emit_require(map_upsert(world->field, cell));
}

static void emit_death(const struct two_tables *world, ir_val *cell)
{
    for (size_t side = 0; side < NEIGHBOURS; side++)
        map_decrement(world->counts, ir_add(cell, neighbour_steps[side]));
    map_erase(world->field, cell);
}

static void emit_apply(const struct two_tables *world, ir_val *cells, ir_val *count,
                       void (*change)(const struct two_tables *, ir_val *))
{
    ir_val *large = is_large(world);
    IR_FOR (world->ir, i, count) {
        IR_IF (ir_both(large, ir_lt(ir_add(i, CELLS_AHEAD), count))) {
            ir_val *ahead = ir_let("ahead", ir_at(cells, ir_add(i, CELLS_AHEAD)));
            IR_FOR (world->ir, side, NEIGHBOURS)
                map_prefetch(world->counts, neighbour_of(ahead, side));
            map_prefetch(world->field, ahead);
        }
        change(world, ir_let("cell", ir_at(cells, i)));
    }
}

static void emit_births(const struct two_tables *world, ir_val *cells, ir_val *count)
{
    two_tables_make_room(world, count);
    emit_apply(world, cells, count, emit_birth);
}

static void emit_deaths(const struct two_tables *world, ir_val *cells, ir_val *count)
{
    emit_apply(world, cells, count, emit_death);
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

const struct engine bulk_engine = {
    .name = "bulk",
    .summary = "two tables; SIMD scans, branch-free filtering and prefetching",
    .define = define,
};
