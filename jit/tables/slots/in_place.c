/*
 * Rebuilding in place. A bit marks each slot whose entry is yet to move. Claims take those slots
 * for vacant, and an entry that is evicted from one moves next. That is rare where homes are top
 * bits, since entries go from the last to the first and only move up.
 */
#include "jit/tables/slots/growth.h"

/* An entry between two slots. */
struct carried {
    ir_val *key, *value, *exists;
};

ir_val *slots_unmoved_from(const struct slots *s, ir_val *first)
{
    return ir_shr(ir_at(s->unmoved, ir_div(first, BLOCK)), ir_rem(first, BLOCK));
}

static struct carried emit_carried(const struct slots *s, const char *key, const char *value)
{
    const struct carried entry = {ir_local(s->ir, key, s->type->generator->stored),
                                  ir_local(s->ir, value, s->type->map->value), NULL};
    ir_zero(entry.key);
    ir_zero(entry.value);
    return entry;
}

static void emit_copy_value(const struct slots *s, ir_val *place, ir_val *from)
{
    ir_copy_bytes(ir_address(place), ir_address(from), ir_sizeof(s->ir, s->type->map->value));
}

static void emit_pick_up(const struct slots *s, const struct carried *entry, ir_val *slot)
{
    ir_copy(entry->key, slots_key(s, slot));
    if (slots_have_values(s))
        emit_copy_value(s, entry->value, slots_value(s, slot));
}

void slots_take(const struct slots *s, ir_val *slot)
{
    if (!s->evicted)
        return;
    IR_IF (ir_unlikely(ir_ne(ir_and(slots_unmoved_from(s, slot), 1), 0))) {
        ir_xor_into(ir_at(s->unmoved, ir_div(slot, BLOCK)),
                    ir_shl(ir_u64(s->ir, 1), ir_rem(slot, BLOCK)));
        emit_pick_up(s, s->evicted, slot);
        ir_set(s->evicted->exists, true);
    }
}

static void emit_move_bytes(ir_val *to, ir_val *from, ir_val *bytes)
{
    ir_module *ir = ir_module_of(to);
    const ir_type *memory = ir_pointer(ir, IR_VOID);
    IR_IF (ir_ne(to, from))
        ir_do(ir_call(ir_import(ir, "string.h", memory, "memmove", memory, memory, IR_U64, NULL),
                      to, from, bytes));
}

static void emit_zero_between(ir_val *first, ir_val *end)
{
    ir_zero_bytes(ir_address(first),
                  ir_sub(ir_cast(IR_U64, ir_address(end)), ir_cast(IR_U64, ir_address(first))));
}

/* Enlarges the block. Each entry is then in its old slot of the new arrays, and the rest is empty.
 */
static void emit_enlarge(const struct slots *s, struct slots_size size, struct scratch scratch,
                         ir_val *old_capacity)
{
    const struct slots_type *type = s->type;
    const struct slots_size old =
        slots_size_of(s, ir_let("old_groups", ir_div(old_capacity, s->group)));
    ir_val *block = slots_field(s, "block");
    ir_val *old_padding =
        ir_let("old_padding", ir_sub(ir_cast(IR_U64, ir_address(slots_key(s, ir_u64(s->ir, 0)))),
                                     ir_cast(IR_U64, block)));
    ir_val *larger =
        ir_let("larger", ir_call(type->generator->resize, block, old.bytes, size.bytes));
    IR_IF (ir_eq(larger, 0))
        growth_return(s, scratch, false);
    ir_val *start = slots_adopt(s, size, larger), *capacity = slots_field(s, "capacity");
    emit_move_bytes(start, ir_bytes_at(larger, old_padding), old.offsets.end);
    if (size.offsets.values)
        emit_move_bytes(
            ir_bytes_at(start, size.offsets.values), ir_bytes_at(start, old.offsets.values),
            ir_mul(ir_add(old_capacity, type->probing->markers), type->map->value_size));
    IR_IF (ir_ne(capacity, old_capacity)) {
        growth_copy_aside(s, s, old_capacity);
        if (type->probing->markers)
            emit_zero_between(slots_key(s, old_capacity), slots_key(s, capacity));
        if (size.offsets.values && slots_keep_zero_values(s))
            emit_zero_between(slots_value(s, old_capacity), slots_value(s, capacity));
    }
    slots_zero_control(s);
    if (type->probing->markers > 1) {
        ir_comment(s->ir, "Drop the tombstones.");
        IR_FOR (s->ir, slot, old_capacity)
            IR_IF (ir_not(slots_occupied(s, slot)))
                slots_clear(s, slot, SLOTS_EMPTY);
    }
}

/* Moves an entry, and then each one that is evicted in turn. Gives whether any was. */
static ir_val *emit_move_chain(const struct slots *s, ir_function *search_new, ir_val *filled,
                               const struct carried *entry)
{
    ir_val *any = ir_let("any_evicted", ir_constant(s->ir, IR_BOOL, false));
    IR_LOOP (s->ir) {
        ir_set(s->evicted->exists, false);
        ir_val *to = growth_place(s, search_new, filled, entry->key);
        slots_take(s, to);
        ir_copy(slots_key(s, to), entry->key);
        if (slots_have_values(s))
            emit_copy_value(s, slots_value(s, to), entry->value);
        IR_IF (ir_likely(ir_not(s->evicted->exists)))
            ir_break(s->ir);
        ir_copy(entry->key, s->evicted->key);
        ir_copy(entry->value, s->evicted->value);
        ir_set(any, true);
    }
    return any;
}

/* Blocks go down while their slots go up, which the processor's own prefetching does not follow. */
static void emit_prefetch_below(const struct slots *s, ir_val *block)
{
    enum { BLOCKS_AHEAD = 4, STEP = 8 };
    IR_IF (ir_ge(block, BLOCKS_AHEAD)) {
        ir_val *first = ir_let("first", ir_mul(ir_sub(block, BLOCKS_AHEAD), BLOCK));
        IR_FOR (s->ir, part, BLOCK / STEP)
            ir_prefetch(slots_keys_from(s, ir_add(first, ir_mul(part, STEP))));
    }
}

void growth_in_place(const struct slots *s, ir_function *search_new, ir_val *entries)
{
    const struct slots_size size = slots_size_for(s, entries);
    const struct scratch scratch = growth_scratch(s, size.groups, true);
    ir_val *unmoved = ir_let("unmoved", ir_cast(ir_pointer(s->ir, IR_U64), scratch.block));
    ir_val *old_capacity = ir_let("old_capacity", slots_field(s, "capacity"));
    ir_val *blocks = growth_blocks_in(old_capacity);
    IR_FOR (s->ir, block, blocks)
        ir_set(ir_at(unmoved, block), ir_call(s->type->occupancy, s->self, ir_mul(block, BLOCK)));
    emit_enlarge(s, size, scratch, old_capacity);

    const struct carried entry = emit_carried(s, "key", "value");
    struct carried evicted = emit_carried(s, "evicted_key", "evicted_value");
    evicted.exists = ir_local(s->ir, "has_evicted", IR_BOOL);
    struct slots grown = growth_snapshot(s, "grown");
    grown.unmoved = unmoved;
    grown.evicted = &evicted;
    IR_WHILE (ir_gt(blocks, 0)) {
        ir_sub_from(blocks, 1);
        emit_prefetch_below(&grown, blocks);
        ir_comment(s->ir, "Reading these bits back would make each move wait for the last.");
        ir_val *left = ir_let("left", ir_at(unmoved, blocks));
        IR_WHILE (ir_ne(left, 0)) {
            ir_val *from = ir_let("from", ir_add(ir_mul(blocks, BLOCK), ir_trailing_zeros(left)));
            ir_set(left, ir_and(left, ir_sub(left, 1)));
            ir_set(ir_at(unmoved, blocks), left);
            emit_pick_up(&grown, &entry, from);
            slots_clear(&grown, from, SLOTS_EMPTY);
            IR_IF (emit_move_chain(&grown, search_new, scratch.filled, &entry))
                ir_set(left, ir_at(unmoved, blocks));
        }
    }
    growth_return(s, scratch, true);
}
