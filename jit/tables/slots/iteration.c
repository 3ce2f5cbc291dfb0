/*
 * Iteration. Slot order is hash order, and filling a smaller table in hash order piles every key
 * onto one cluster. So blocks of slots are visited in the capacity policy's scattered order.
 *
 * The iterator keeps a bit mask of the entries that it has yet to give. Where erasing shifts
 * entries back, they cross from one block to another, but their homes stay. There a block gives the
 * entries whose home it holds, which takes a closer look only at the clusters across its two ends.
 */
#include "jit/tables/slots/type.h"

enum { BLOCK = CAPACITY_BLOCK, PART = 16 };

static ir_val *block_after(const struct slots *s, ir_val *visited)
{
    return s->type->policy->block(slots_capacity(s), visited);
}

static ir_val *key_result(const struct slots *s)
{
    return ir_deref(ir_param(s->ir, "key", ir_pointer(s->ir, s->type->generator->key)));
}

static void emit_yield(const struct slots *s, ir_val *key, ir_val *slot)
{
    ir_set(key, key_load(s->type->generator, slots_key(s, slot)));
    ir_return(s->ir, slots_value_pointer(s, slot));
}

static ir_function *define_next(const struct slots_type *type, const ir_type *pointer)
{
    ir_function *next =
        map_operation(type->map, pointer, "next",
                      "The next entry's value and key, or NULL. Start `cursor` at 0.");
    IR_BODY (next) {
        const struct slots s = slots_param(type);
        ir_val *cursor = ir_deref(ir_param(s.ir, "cursor", ir_pointer(s.ir, IR_U64)));
        ir_val *key = key_result(&s);
        ir_val *capacity = ir_let("capacity", slots_field(&s, "capacity"));
        ir_val *at = ir_let("at", cursor);
        IR_WHILE (ir_lt(at, capacity)) {
            ir_val *first = block_after(&s, ir_and(at, ~(uint64_t)(BLOCK - 1)));
            ir_val *slot = ir_let("slot", ir_or(first, ir_and(at, BLOCK - 1)));
            ir_add_to(at, 1);
            IR_IF (slots_occupied(&s, slot)) {
                ir_set(cursor, at);
                emit_yield(&s, key, slot);
            }
        }
        if (type->probing->markers) {
            IR_WHILE (ir_lt(at, ir_add(capacity, type->probing->markers))) {
                ir_val *slot = ir_let("slot", at);
                ir_add_to(at, 1);
                IR_IF (slots_holds_marker(&s, ir_sub(slot, capacity))) {
                    ir_set(cursor, at);
                    emit_yield(&s, key, slot);
                }
            }
        }
        ir_return(s.ir, 0);
    }
    return next;
}

ir_function *slots_define_occupancy(const struct slots_type *type, const char *name, uint32_t most)
{
    ir_function *occupancy = map_function(
        type->map, IR_INLINE, IR_U64, name,
        ir_format(type->generator->ir,
                  "Bit i is set if slot first + i is in use, for up to %u slots.", most));
    IR_BODY (occupancy) {
        const struct slots s = slots_param(type);
        ir_val *first = ir_param(s.ir, "first", IR_U64);
        ir_val *count = ir_let("count", ir_sub(slots_field(&s, "capacity"), first));
        ir_val *bits = ir_let("bits", ir_u64(s.ir, 0));
        IR_IF (ir_likely(ir_ge(count, most))) {
            ir_set(count, most);
            if (slots_have_occupied_16(type)) {
                for (uint32_t part = 0; part < most; part += PART)
                    ir_or_into(bits, ir_shl(slots_occupied_16(&s, ir_add(first, part)), part));
                ir_return(s.ir, bits);
            }
        }
        IR_FOR (s.ir, i, count)
            ir_or_into(bits, ir_shl(ir_cast(IR_U64, slots_occupied(&s, ir_add(first, i))), i));
        ir_return(s.ir, bits);
    }
    return occupancy;
}

static const ir_type *define_iterator(const struct slots_type *type)
{
    ir_module *ir = type->generator->ir;
    ir_type *iterator = ir_struct(ir, ir_format(ir, "%s_iterator", type->map->name));
    ir_add_field(iterator, "pending", IR_U64, "bit i: slot first + i is yet to be given");
    ir_add_field(iterator, "first", IR_U64, NULL);
    ir_add_field(iterator, "given", IR_U64, "the slot of the last entry");
    ir_add_field(iterator, "visited", IR_U64, "the slots of the blocks begun");
    if (type->probing->displacement) {
        ir_add_field(iterator, "start", IR_U64, "of the block");
        ir_add_field(iterator, "end", IR_U64, NULL);
        ir_add_field(iterator, "position", IR_U64, "the next slot to look at, not wrapped");
        ir_add_field(iterator, "past_gap", IR_BOOL, "no more entries from earlier blocks can come");
    }
    return iterator;
}

/* After the last block come the markers, and then the end. */
static void emit_after_blocks(const struct slots *s, ir_val *iterator)
{
    ir_val *visited = ir_field(iterator, "visited");
    IR_IF (ir_unlikely(ir_ge(visited, slots_field(s, "capacity")))) {
        if (!s->type->probing->markers) {
            ir_return(s->ir, 0);
        } else {
            IR_IF (ir_eq(visited, UINT64_MAX))
                ir_return(s->ir, 0);
            ir_set(visited, UINT64_MAX);
            ir_set(ir_field(iterator, "first"), slots_field(s, "capacity"));
            ir_set(ir_field(iterator, "pending"), slots_field(s, "markers"));
            ir_continue(s->ir);
        }
    }
}

static ir_val *emit_next_block(const struct slots *s, ir_val *iterator)
{
    emit_after_blocks(s, iterator);
    ir_val *start = ir_let("start", block_after(s, ir_field(iterator, "visited")));
    ir_add_to(ir_field(iterator, "visited"), BLOCK);
    return start;
}

static void emit_refill(const struct slots *s, ir_val *iterator, ir_function *occupancy)
{
    ir_val *first = ir_field(iterator, "first");
    ir_set(first, emit_next_block(s, iterator));
    ir_set(ir_field(iterator, "pending"), ir_call(occupancy, s->self, first));
}

static void emit_refill_by_home(const struct slots *s, ir_val *iterator, ir_function *occupancy)
{
    ir_val *first = ir_field(iterator, "first"), *pending = ir_field(iterator, "pending");
    ir_val *start = ir_field(iterator, "start"), *end = ir_field(iterator, "end");
    ir_val *position = ir_field(iterator, "position"), *past_gap = ir_field(iterator, "past_gap");
    IR_IF (ir_both(past_gap, ir_lt(position, end))) {
        ir_set(first, ir_and(position, ~(uint64_t)(PART - 1)));
        ir_set(pending, ir_and(ir_call(occupancy, s->self, first),
                               ir_shl(ir_u64(s->ir, UINT64_MAX), ir_sub(position, first))));
        ir_set(position, ir_add(first, PART));
        IR_IF (ir_gt(position, end))
            ir_set(position, end);
        ir_continue(s->ir);
    }
    ir_set(first, s->type->policy->wrap(slots_capacity(s), position));
    IR_IF (slots_occupied(s, first)) {
        ir_val *home = ir_let("home", ir_sub(position, s->type->probing->displacement(s, first)));
        ir_set(pending, ir_cast(IR_U64, ir_lt(ir_sub(home, start), ir_sub(end, start))));
        ir_add_to(position, 1);
        ir_continue(s->ir);
    }
    ir_set(past_gap, ir_lt(position, end));
    IR_IF (ir_not(past_gap)) {
        ir_set(start, emit_next_block(s, iterator));
        ir_set(position, start);
        ir_set(end, ir_add(start, BLOCK));
        IR_IF (ir_gt(end, slots_field(s, "capacity")))
            ir_set(end, slots_field(s, "capacity"));
    }
}

static ir_function *define_advance(const struct slots_type *type, const ir_type *pointer)
{
    const bool shifts = type->probing->displacement != NULL;
    ir_function *occupancy =
        shifts ? slots_define_occupancy(type, "occupancy_of_part", PART) : type->occupancy;
    ir_function *advance =
        map_operation(type->map, pointer, "advance", "The next entry's value and key, or NULL.");
    IR_BODY (advance) {
        const struct slots s = slots_param(type);
        ir_val *iterator = map_iterator_param(type->map);
        ir_val *key = key_result(&s);
        ir_val *pending = ir_field(iterator, "pending");
        IR_WHILE (ir_unlikely(ir_eq(pending, 0)))
            (shifts ? emit_refill_by_home : emit_refill)(&s, iterator, occupancy);
        ir_val *slot =
            ir_let("slot", ir_add(ir_field(iterator, "first"), ir_trailing_zeros(pending)));
        ir_set(pending, ir_and(pending, ir_sub(pending, 1)));
        ir_set(ir_field(iterator, "given"), slot);
        emit_yield(&s, key, slot);
    }
    return advance;
}

static ir_function *define_erase_at(const struct slots_type *type)
{
    ir_function *erase_at =
        map_operation(type->map, IR_VOID, "erase_at", "Erases the entry that was just given.");
    IR_BODY (erase_at) {
        const struct slots s = slots_param(type);
        ir_val *iterator = map_iterator_param(type->map);
        ir_val *slot = ir_let("slot", ir_field(iterator, "given"));
        if (type->probing->markers) {
            IR_IF (ir_unlikely(ir_ge(slot, slots_field(&s, "capacity")))) {
                slots_remove_marker(&s, ir_sub(slot, slots_field(&s, "capacity")));
                ir_leave(s.ir);
            }
        }
        slots_remove(&s, slot, NULL);
        if (type->probing->displacement) {
            ir_comment(s.ir, "Another entry may have moved into the slot, so look at it again.");
            ir_val *position = ir_field(iterator, "position");
            ir_set(ir_field(iterator, "pending"), 0);
            IR_IF (ir_gt(position, ir_field(iterator, "end")))
                ir_sub_from(position, 1);
            IR_ELSE (s.ir)
                ir_set(position, slot);
        }
    }
    return erase_at;
}

void slots_define_iteration(struct slots_type *type)
{
    struct map_type *map = type->map;
    const ir_type *pointer = ir_pointer(type->generator->ir, map->value);
    map->next = define_next(type, pointer);
    map->iterator = define_iterator(type);
    map->advance = define_advance(type, pointer);
    map->erase_at = define_erase_at(type);
}
