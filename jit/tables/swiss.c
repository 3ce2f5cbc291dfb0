/*
 * A Swiss table, after Abseil's: one SIMD comparison of 16 tag bytes says which slots of a group
 * are worth a look. Groups are aligned, and are probed in steps of 1, 2, 3 and so on.
 *
 *   control | 9f 00 c2 01 ... 00 | 16 more | ...     00 empty, 01 a tombstone, otherwise
 *   keys    |  a     b           |         | ...     80 plus seven bits of the hash
 *
 * A search ends at a group that has an empty slot. So an erasure needs a tombstone only in a group
 * that has none.
 */
#include "jit/tables/slots/slots.h"

enum { GROUP = 16, TOMBSTONE = 1, OCCUPIED = 0x80 };

static ir_val *tag_of(const struct slots *s, ir_val *mixed)
{
    return ir_cast(IR_U8, ir_or(slots_spare_bits(s, mixed), OCCUPIED));
}

static ir_val *occupied(const struct slots *s, ir_val *slot)
{
    return ir_ge(slots_control(s, slot), OCCUPIED);
}

static ir_val *occupied_16(const struct slots *s, ir_val *first)
{
    return ir_top_bits(ir_address(slots_control(s, first)));
}

static void emit_search(const struct slots *s, ir_val *key, ir_val *mixed)
{
    ir_val *tag = ir_let("tag", tag_of(s, mixed));
    ir_val *group = ir_let("group", slots_home(s, mixed));
    ir_val *step = ir_let("step", ir_u64(s->ir, 0));
    IR_LOOP (s->ir) {
        slots_count_probe(s);
        ir_val *first = ir_let("first", ir_mul(group, GROUP));
        ir_val *matches =
            ir_let("matches", ir_match_bytes(ir_address(slots_control(s, first)), tag));
        IR_WHILE (ir_ne(matches, 0)) {
            ir_val *slot = ir_let("slot", ir_add(first, ir_trailing_zeros(matches)));
            slots_try(s, slot, slots_key(s, slot), key);
            ir_set(matches, ir_and(matches, ir_sub(matches, 1)));
        }
        IR_IF (ir_likely(ir_ne(slots_match_control(s, first, SLOTS_EMPTY), 0)))
            slots_missing(s, NULL);
        slots_jump(s, group, step);
    }
}

static void emit_claim(const struct slots *s, ir_val *slot, ir_val *mixed)
{
    ir_val *group = ir_let("group", slots_home(s, mixed));
    ir_val *step = ir_let("step", ir_u64(s->ir, 0));
    IR_LOOP (s->ir) {
        ir_val *first = ir_let("first", ir_mul(group, GROUP));
        ir_val *vacant = ir_let("vacant", ir_xor(occupied_16(s, first), UINT16_MAX));
        IR_IF (ir_likely(ir_ne(vacant, 0))) {
            ir_set(slot, ir_add(first, ir_trailing_zeros(vacant)));
            ir_break(s->ir);
        }
        slots_count_probe(s);
        slots_jump(s, group, step);
    }
    slots_reuse_tombstone(s, ir_eq(slots_control(s, slot), TOMBSTONE));
    ir_set(slots_control(s, slot), tag_of(s, mixed));
}

static void emit_vacate(const struct slots *s, ir_val *slot, ir_val *mixed G_GNUC_UNUSED)
{
    ir_val *first = ir_and(slot, ~(uint64_t)(GROUP - 1));
    IR_IF (ir_likely(ir_ne(slots_match_control(s, first, SLOTS_EMPTY), 0)))
        ir_set(slots_control(s, slot), SLOTS_EMPTY);
    IR_ELSE (s->ir) {
        ir_set(slots_control(s, slot), TOMBSTONE);
        slots_add_tombstone(s);
    }
    slots_clear(s, slot, SLOTS_EMPTY);
}

static const struct probing probing = {
    .group = GROUP,
    .control = CONTROL_PER_SLOT,
    .emit_search = emit_search,
    .emit_claim = emit_claim,
    .emit_vacate = emit_vacate,
    .occupied = occupied,
    .occupied_16 = occupied_16,
};

const struct table swiss_table = {
    .name = "swiss",
    .summary = "groups of 16 tag bytes, matched with SIMD",
    .default_load = 0.875,
    .define = slots_define,
    .probing = &probing,
};
