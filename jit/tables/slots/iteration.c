/*
 * Iteration, entry by entry. Slot order is hash order, and filling a smaller table in hash order
 * piles every key onto one cluster. So blocks of slots are visited a golden-ratio stride apart.
 */
#include "jit/tables/slots/type.h"

enum { BLOCK = SLOTS_MIN_CAPACITY };

static void emit_yield(const struct slots *s, ir_val *key_out, ir_val *key, ir_val *slot)
{
    ir_set(key_out, key);
    ir_return(s->ir, slots_value_pointer(s, slot));
}

void slots_define_iteration(struct slots_type *type)
{
    struct map_type *map = type->map;
    map->next = map_operation(map, ir_pointer(type->generator->ir, map->value), "next",
                              "The next entry's value and key, or NULL. Start `cursor` at 0.");
    IR_BODY (map->next) {
        const struct slots s = slots_param(type);
        ir_val *cursor = ir_deref(ir_param(s.ir, "cursor", ir_pointer(s.ir, IR_U64)));
        ir_val *key = ir_deref(ir_param(s.ir, "key", ir_pointer(s.ir, IR_U64)));
        ir_val *capacity = ir_let("capacity", slots_field(&s, "capacity"));
        ir_val *at = ir_let("at", cursor);
        IR_WHILE (ir_lt(at, capacity)) {
            ir_val *block = ir_mul(ir_and(at, ~(uint64_t)(BLOCK - 1)), slots_field(&s, "stride"));
            ir_val *slot =
                ir_let("slot", ir_or(ir_and(block, ir_sub(capacity, 1)), ir_and(at, BLOCK - 1)));
            ir_add_to(at, 1);
            IR_IF (type->probing->occupied(&s, slot)) {
                ir_set(cursor, at);
                emit_yield(&s, key, slots_key(&s, slot), slot);
            }
        }
        if (type->probing->markers) {
            IR_WHILE (ir_lt(at, ir_add(capacity, type->probing->markers))) {
                ir_val *marker = ir_let("marker", ir_sub(at, capacity));
                ir_add_to(at, 1);
                IR_IF (slots_holds_marker(&s, marker)) {
                    ir_set(cursor, at);
                    emit_yield(&s, key, marker, slots_aside(&s, marker));
                }
            }
        }
        ir_return(s.ir, 0);
    }
}
