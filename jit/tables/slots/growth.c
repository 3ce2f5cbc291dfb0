/*
 * Rebuilding, by copying unless in_place.c does it. All memory is in hand before an entry moves, so
 * a failure leaves the table as it was.
 */
#include "jit/tables/slots/growth.h"
#include "jit/counters.h"

struct scratch growth_scratch(const struct slots *s, ir_val *groups, bool in_place)
{
    if (!in_place && (s->group == 1 || slots_end_with_scratch(s)))
        return (struct scratch){NULL};
    ir_val *bits =
        ir_let("bits", in_place ? ir_mul(ir_add(ir_div(ir_mul(groups, s->group), BLOCK), 1),
                                         sizeof(uint64_t))
                                : ir_u64(s->ir, 0));
    struct scratch scratch = {
        .bytes = ir_let("scratch_bytes", s->group > 1 ? ir_add(bits, groups) : bits)};
    scratch.block = ir_let("scratch", ir_call(s->type->generator->allocate, scratch.bytes));
    IR_IF (ir_eq(scratch.block, 0))
        ir_return(s->ir, false);
    scratch.filled = s->group > 1 ? ir_let("filled", ir_bytes_at(scratch.block, bits)) : NULL;
    return scratch;
}

void growth_return(const struct slots *s, struct scratch scratch, bool succeeded)
{
    if (scratch.block)
        ir_do(ir_call(s->type->generator->release, scratch.block, scratch.bytes));
    ir_return(s->ir, succeeded);
}

ir_val *growth_place(const struct slots *s, ir_function *search_new, ir_val *filled, ir_val *key)
{
    ir_val *begun = counters_begin_move(s->type->generator);
    ir_val *mixed = ir_let("mixed", slots_remix(s, key));
    ir_val *to = ir_let("to", ir_u64(s->ir, 0));
    if (filled) {
        ir_val *home = ir_let("home", slots_home(s, mixed));
        ir_val *lane = ir_let("lane", ir_cast(IR_U64, ir_at(filled, home)));
        IR_IF (ir_likely(ir_lt(lane, s->group))) {
            ir_set(ir_at(filled, home), ir_cast(IR_U8, ir_add(lane, 1)));
            ir_set(to, ir_add(ir_mul(home, s->group), lane));
            if (s->type->probing->emit_settle)
                s->type->probing->emit_settle(s, to, mixed);
        }
        IR_ELSE (s->ir) {
            slots_find_room(s, search_new, to, mixed);
            ir_add_to(ir_at(filled, ir_div(to, s->group)), 1);
        }
    } else {
        slots_find_room(s, search_new, to, mixed);
    }
    counters_end_move(s->type->generator, begun, slots_entry_size(s));
    return to;
}

void growth_copy_aside(const struct slots *s, const struct slots *source, ir_val *old_capacity)
{
    for (uint64_t marker = 0; marker < s->type->probing->markers; marker++) {
        ir_val *to = ir_add(slots_field(s, "capacity"), marker),
               *from = ir_add(old_capacity, marker);
        ir_copy(slots_key(s, to), slots_key(source, from));
        slots_copy_value(s, to, source, from);
    }
}

struct slots growth_snapshot(const struct slots *s, const char *name)
{
    struct slots copy = *s;
    copy.self = ir_let(name, ir_deref(s->self));
    return copy;
}

ir_val *growth_blocks_in(ir_val *capacity)
{
    return ir_let("blocks", ir_div(ir_add(capacity, BLOCK - 1), BLOCK));
}

static ir_val *emit_counts_in_block(const struct slots *s)
{
    ir_val *groups = ir_div(slots_field(s, "capacity"), s->group);
    ir_val *filled = ir_let(
        "filled", ir_bytes_at(slots_field(s, "block"), ir_sub(slots_field(s, "bytes"), groups)));
    ir_zero_bytes(filled, groups);
    return filled;
}

static void emit_rebuild_by_copy(const struct slots *s, ir_function *allocate, ir_val *entries)
{
    const struct slots_type *type = s->type;
    const struct slots old = growth_snapshot(s, "old");
    const struct scratch scratch =
        growth_scratch(s, s->group > 1 ? slots_size_for(s, entries).groups : NULL, false);
    IR_IF (ir_not(ir_call(allocate, s->self, entries)))
        growth_return(s, scratch, false);
    const struct slots grown = growth_snapshot(s, "grown");
    ir_val *filled = slots_end_with_scratch(s) ? emit_counts_in_block(s) : scratch.filled;
    IR_FOR (s->ir, block, growth_blocks_in(slots_field(&old, "capacity"))) {
        ir_val *first = ir_let("first", ir_mul(block, BLOCK));
        ir_val *left = ir_let("left", ir_call(type->occupancy, old.self, first));
        IR_WHILE (ir_ne(left, 0)) {
            ir_val *from = ir_let("from", ir_add(first, ir_trailing_zeros(left)));
            ir_set(left, ir_and(left, ir_sub(left, 1)));
            ir_val *key = slots_look(&old, from);
            ir_val *to = growth_place(&grown, type->search_new, filled, key);
            ir_copy(slots_key(&grown, to), key);
            slots_copy_value(&grown, to, &old, from);
        }
    }
    growth_copy_aside(&grown, &old, slots_field(&old, "capacity"));
    ir_do(ir_call(type->generator->release, slots_field(&old, "block"), slots_field(&old, "bytes"),
                  slots_context(s)));
    growth_return(s, scratch, true);
}

ir_function *slots_define_rebuild(const struct slots_type *type, ir_function *allocate)
{
    ir_function *rebuild = map_function(
        type->map, IR_COLD, IR_BOOL, "rebuild",
        "Places every entry anew, with room for `entries`. On failure the table is unchanged.");
    IR_BODY (rebuild) {
        const struct slots s = slots_param(type);
        ir_val *entries = ir_param(s.ir, "entries", IR_U64);
        IR_IF (ir_eq(slots_field(&s, "capacity"), 0))
            ir_return(s.ir, ir_call(allocate, s.self, entries));
        counters_add(type->generator, COUNTER_REBUILDS, 1);
        if (type->generator->variant->growth == GROWTH_IN_PLACE)
            growth_in_place(&s, slots_define_search_new(type, "search_in_place", true), entries);
        else
            emit_rebuild_by_copy(&s, allocate, entries);
    }
    return rebuild;
}
