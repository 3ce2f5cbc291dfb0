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
        ir_val *seen = slots_look(s, slot);
        IR_IF (slots_is_vacant(s, slot, seen, 1))
            slots_missing(s, slot);
        slots_try(s, slot, seen, key);
        ir_set(slot, slots_after(s, slot));
    }
}

static ir_val *displacement(const struct slots *s, ir_val *slot)
{
    return slots_distance(s, slots_home(s, slots_remix(s, slots_key(s, slot))), slot);
}

static void emit_vacate(const struct slots *s, ir_val *slot, ir_val *mixed G_GNUC_UNUSED)
{
    ir_val *hole = ir_let("hole", slot);
    ir_val *later = ir_let("later", slot);
    IR_LOOP (s->ir) {
        ir_set(later, slots_after(s, later));
        IR_IF (ir_not(slots_occupied(s, later)))
            ir_break(s->ir);
        slots_count_probe(s);
        ir_comment(s->ir, "An entry may fill the hole unless its home lies after the hole.");
        ir_val *from_home = ir_let("from_home", displacement(s, later));
        IR_IF (ir_ge(from_home, slots_distance(s, hole, later))) {
            slots_move(s, hole, later);
            ir_set(hole, later);
        }
    }
    slots_clear(s, hole, SLOTS_EMPTY);
}

static const struct probing probing = {
    .group = 1,
    .markers = 1,
    .claims_where_search_ends = true,
    .emit_search = emit_search,
    .emit_vacate = emit_vacate,
    .displacement = displacement,
};

const struct table linear_table = {
    .name = "linear",
    .summary = "linear probing with backward-shift deletion",
    .default_load = 0.5,
    .define = slots_define,
    .probing = &probing,
};
