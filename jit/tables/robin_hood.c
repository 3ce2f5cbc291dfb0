/*
 * Robin Hood hashing (Celis, 1986): linear probing that keeps each cluster sorted by home, so a
 * search stops at the first entry that is nearer to its home than the key would be.
 *
 *   control | 0 | 1 | 2 | 2 | 3 | 1 | 0 | 0 |     the probes that reach the entry; 0 if empty
 *   keys    |   | a | b | c | d | e |   |   |     a and b share a home, and so do c and d
 *
 * A control byte stops at 255. Beyond that the true number comes from hashing the key again.
 */
#include "jit/tables/slots/slots.h"

enum { SATURATED = UINT8_MAX };

static ir_val *probes_between(const struct slots *s, ir_val *home, ir_val *slot)
{
    return ir_add(slots_distance(s, home, slot), 1);
}

static ir_val *emit_probes_at(const struct slots *s, ir_val *slot)
{
    ir_val *probes = ir_let("theirs", ir_cast(IR_U64, slots_control(s, slot)));
    IR_IF (ir_unlikely(ir_eq(probes, SATURATED)))
        ir_set(probes, probes_between(s, slots_home(s, slots_remix(s, slots_key(s, slot))), slot));
    return probes;
}

static void emit_record_probes(const struct slots *s, ir_val *slot, ir_val *probes)
{
    ir_val *capped = ir_let("capped", probes);
    IR_IF (ir_gt(capped, SATURATED))
        ir_set(capped, SATURATED);
    ir_set(slots_control(s, slot), ir_cast(IR_U8, capped));
}

static void emit_search(const struct slots *s, ir_val *key, ir_val *mixed)
{
    ir_val *slot = ir_let("slot", slots_home(s, mixed));
    ir_val *ours = ir_let("ours", ir_u64(s->ir, 1));
    IR_LOOP (s->ir) {
        slots_count_probe(s);
        ir_val *theirs = emit_probes_at(s, slot);
        IR_IF (ir_lt(theirs, ours))
            slots_missing(s, slot);
        IR_IF (ir_eq(theirs, ours))
            slots_try(s, slot, slots_key(s, slot), key);
        ir_add_to(ours, 1);
        ir_set(slot, slots_after(s, slot));
    }
}

static void emit_claim(const struct slots *s, ir_val *slot, ir_val *mixed)
{
    ir_comment(s->ir, "Move the rest of the cluster up by one slot.");
    ir_val *end = ir_let("end", slot);
    IR_WHILE (ir_ne(slots_control(s, end), SLOTS_EMPTY)) {
        slots_count_probe(s);
        ir_set(end, slots_after(s, end));
    }
    slots_take(s, end);
    IR_WHILE (ir_ne(end, slot)) {
        ir_val *before = ir_let("before", slots_before(s, end));
        slots_move(s, end, before);
        emit_record_probes(s, end, ir_add(ir_cast(IR_U64, slots_control(s, before)), 1));
        ir_set(end, before);
    }
    emit_record_probes(s, slot, probes_between(s, slots_home(s, mixed), slot));
}

static void emit_vacate(const struct slots *s, ir_val *slot, ir_val *mixed G_GNUC_UNUSED)
{
    ir_val *hole = ir_let("hole", slot);
    IR_LOOP (s->ir) {
        ir_val *later = ir_let("later", slots_after(s, hole));
        ir_val *theirs = emit_probes_at(s, later);
        IR_IF (ir_le(theirs, 1))
            ir_break(s->ir);
        slots_count_probe(s);
        slots_move(s, hole, later);
        emit_record_probes(s, hole, ir_sub(theirs, 1));
        ir_set(hole, later);
    }
    ir_set(slots_control(s, hole), SLOTS_EMPTY);
    slots_clear(s, hole, SLOTS_EMPTY);
}

static ir_val *displacement(const struct slots *s, ir_val *slot)
{
    return ir_sub(emit_probes_at(s, slot), 1);
}

static ir_val *occupied(const struct slots *s, ir_val *slot)
{
    return ir_ne(slots_control(s, slot), SLOTS_EMPTY);
}

static ir_val *occupied_16(const struct slots *s, ir_val *first)
{
    return ir_xor(slots_match_control(s, first, SLOTS_EMPTY), UINT16_MAX);
}

static const struct probing probing = {
    .group = 1,
    .has_control = true,
    .claims_where_search_ends = true,
    .emit_search = emit_search,
    .emit_claim = emit_claim,
    .emit_vacate = emit_vacate,
    .displacement = displacement,
    .occupied = occupied,
    .occupied_16 = occupied_16,
};

const struct table robin_hood_table = {
    .name = "robin-hood",
    .summary = "linear probing with each cluster sorted by home",
    .default_load = 0.75,
    .define = slots_define,
    .probing = &probing,
};
