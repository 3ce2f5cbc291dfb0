/*
 * Quadratic probing: steps of 1, 2, 3 and so on, which visit every slot of a power-of-two table.
 *
 *   keys   | a | 1 | 0 | b | 0 | 0 | c | 0 |     0 marks an empty slot and 1 a tombstone
 *            '---^-------^-----------^
 *            the probes for c, from its home
 *
 * A new key takes the first tombstone on its path, but only once the search has reached an empty
 * slot and so shown that the key is absent. Tombstones count against the load until a rebuild.
 */
#include "jit/tables/slots/slots.h"

enum { TOMBSTONE = 1 };
static const uint64_t NO_SLOT = UINT64_MAX;

static void emit_search(const struct slots *s, ir_val *key, ir_val *mixed)
{
    ir_val *slot = ir_let("slot", slots_home(s, mixed));
    ir_val *step = ir_let("step", ir_u64(s->ir, 0));
    ir_val *reusable = ir_let("reusable", ir_u64(s->ir, NO_SLOT));
    IR_LOOP (s->ir) {
        slots_count_probe(s);
        ir_val *seen = slots_look(s, slot);
        IR_IF (ir_not(slots_is_vacant(s, slot, seen, TOMBSTONE + 1)))
            slots_try(s, slot, seen, key);
        IR_ELSE (s->ir) {
            IR_IF (ir_eq(reusable, NO_SLOT))
                ir_set(reusable, slot);
            IR_IF (slots_is_vacant(s, slot, seen, 1))
                slots_missing(s, reusable);
        }
        slots_jump(s, slot, step);
    }
}

static void emit_claim(const struct slots *s, ir_val *slot, ir_val *mixed G_GNUC_UNUSED)
{
    slots_reuse_tombstone(s, ir_not(slots_is_vacant(s, slot, slots_key(s, slot), 1)));
}

static void emit_vacate(const struct slots *s, ir_val *slot, ir_val *mixed G_GNUC_UNUSED)
{
    slots_clear(s, slot, TOMBSTONE);
    slots_add_tombstone(s);
}

static const struct probing probing = {
    .group = 1,
    .markers = 2,
    .claims_where_search_ends = true,
    .emit_search = emit_search,
    .emit_claim = emit_claim,
    .emit_vacate = emit_vacate,
};

const struct table quadratic_table = {
    .name = "quadratic",
    .summary = "quadratic probing with tombstones",
    .default_load = 0.5,
    .define = slots_define,
    .probing = &probing,
};
