/*
 * Linear probing, with deletion by backward shift (Knuth's algorithm R, TAOCP 6.4).
 *
 *   keys   | 0 | a | b | c | 0 | d | 0 | 0 |     0 marks an empty slot
 *                ^-------'
 *                c's home; c lies in the first slot after it that was free
 *
 * No empty slot lies between a key and its home, so there are no tombstones.
 */
#include "jit/tables/slots/slots.h"

static void emit_search(const struct slots *s, ir_val *key, ir_val *mixed)
{
    ir_val *slot = ir_let("slot", slots_home(s, mixed));
    IR_LOOP (s->ir) {
        slots_count_probe(s);
        ir_val *seen = ir_let("seen", slots_key(s, slot));
        IR_IF (ir_eq(seen, SLOTS_EMPTY))
            slots_missing(s, slot);
        slots_try(s, slot, seen, key);
        ir_set(slot, slots_wrap(s, ir_add(slot, 1)));
    }
}

static void emit_vacate(const struct slots *s, ir_val *slot, ir_val *mixed G_GNUC_UNUSED)
{
    ir_val *hole = ir_let("hole", slot);
    ir_val *later = ir_let("later", slot);
    IR_LOOP (s->ir) {
        ir_set(later, slots_wrap(s, ir_add(later, 1)));
        ir_val *seen = ir_let("seen", slots_key(s, later));
        IR_IF (ir_eq(seen, SLOTS_EMPTY))
            ir_break(s->ir);
        slots_count_probe(s);
        ir_comment(s->ir, "An entry may fill the hole unless its home lies after the hole.");
        ir_val *from_home =
            ir_let("from_home", slots_wrap(s, ir_sub(later, slots_home_of(s, seen))));
        IR_IF (ir_ge(from_home, slots_wrap(s, ir_sub(later, hole)))) {
            slots_move(s, hole, later);
            ir_set(hole, later);
        }
    }
    slots_clear(s, hole, SLOTS_EMPTY);
}

static const struct probing probing = {
    .group = 1,
    .adjacent_keys = 1,
    .markers = 1,
    .claims_where_search_ends = true,
    .emit_search = emit_search,
    .emit_vacate = emit_vacate,
    .occupied = slots_holds_key,
    .occupied_16 = slots_hold_keys,
};

const struct table linear_table = {
    .name = "linear",
    .summary = "linear probing with backward-shift deletion",
    .default_load = 0.5,
    .define = slots_define,
    .probing = &probing,
};
