/* The operations on one key. Each hashes once and probes once. */
#include "jit/tables/slots/type.h"

struct lookup {
    ir_val *mixed, *slot, *found;
};

static struct lookup emit_lookup(const struct slots *s, ir_val *key)
{
    struct lookup lookup = {.mixed = slots_mix(s, key)};
    lookup.slot = ir_let("slot", ir_u64(s->ir, 0));
    lookup.found = ir_call(s->type->search, s->self, key, lookup.mixed, ir_address(lookup.slot));
    return lookup;
}

static void emit_forget_marker(const struct slots *s, ir_val *marker)
{
    ir_xor_into(slots_field(s, "markers"), slots_marker_bit(s, marker));
    slots_clear(s, slots_aside(s, marker), SLOTS_EMPTY);
    ir_sub_from(slots_field(s, "size"), 1);
}

static void emit_remove(const struct slots *s, struct lookup lookup)
{
    s->type->probing->emit_vacate(s, lookup.slot, lookup.mixed);
    ir_sub_from(slots_field(s, "size"), 1);
}

static ir_function *define_find(const struct slots_type *type, const ir_type *pointer)
{
    ir_function *find = map_operation(type->map, pointer, "find", "The key's value, or NULL.");
    IR_BODY (find) {
        const struct slots s = slots_param(type);
        ir_val *key = ir_param(s.ir, "key", IR_U64);
        if (type->probing->markers) {
            IR_IF (slots_is_marker(&s, key)) {
                IR_IF (slots_holds_marker(&s, key))
                    ir_return(s.ir, slots_value_pointer(&s, slots_aside(&s, key)));
                ir_return(s.ir, 0);
            }
        }
        const struct lookup lookup = emit_lookup(&s, key);
        IR_IF (lookup.found)
            ir_return(s.ir, slots_value_pointer(&s, lookup.slot));
        ir_return(s.ir, 0);
    }
    return find;
}

/* `slot` already holds the key. */
static void emit_return_new_entry(const struct slots *s, ir_val *slot)
{
    ir_add_to(slots_field(s, "size"), 1);
    ir_val *value = slots_value_pointer(s, slot);
    if (s->type->map->values != MAP_SET)
        ir_set(ir_deref(value), 0);
    ir_return(s->ir, value);
}

static ir_function *define_grow_and_add(const struct slots_type *type, const ir_type *pointer)
{
    ir_function *add = map_function(type->map, IR_COLD, pointer, "grow_and_add", NULL);
    IR_BODY (add) {
        const struct slots s = slots_param(type);
        ir_val *key = ir_param(s.ir, "key", IR_U64);
        ir_val *mixed = ir_param(s.ir, "mixed", IR_U64);
        IR_IF (ir_not(ir_call(type->map->reserve, s.self, ir_add(slots_field(&s, "size"), 1))))
            ir_return(s.ir, 0);
        emit_return_new_entry(&s, ir_let("slot", ir_call(type->find_room, s.self, key, mixed)));
    }
    return add;
}

static ir_function *define_upsert(const struct slots_type *type, const ir_type *pointer)
{
    ir_function *grow_and_add = define_grow_and_add(type, pointer);
    ir_function *upsert =
        map_operation(type->map, pointer, "upsert",
                      "The key's value, which is 0 if new; NULL when out of memory.");
    IR_BODY (upsert) {
        const struct slots s = slots_param(type);
        ir_val *key = ir_param(s.ir, "key", IR_U64);
        if (type->probing->markers) {
            IR_IF (slots_is_marker(&s, key)) {
                ir_add_to(slots_field(&s, "size"),
                          ir_cast(IR_U64, ir_not(slots_holds_marker(&s, key))));
                ir_or_into(slots_field(&s, "markers"), slots_marker_bit(&s, key));
                ir_return(s.ir, slots_value_pointer(&s, slots_aside(&s, key)));
            }
        }
        const struct lookup lookup = emit_lookup(&s, key);
        IR_IF (lookup.found)
            ir_return(s.ir, slots_value_pointer(&s, lookup.slot));
        IR_IF (ir_unlikely(ir_ge(slots_field(&s, "size"), slots_field(&s, "limit"))))
            ir_return(s.ir, ir_call(grow_and_add, s.self, key, lookup.mixed));
        if (type->probing->emit_claim)
            type->probing->emit_claim(&s, lookup.slot, lookup.mixed);
        ir_set(slots_key(&s, lookup.slot), key);
        emit_return_new_entry(&s, lookup.slot);
    }
    return upsert;
}

static ir_function *define_erase(const struct slots_type *type)
{
    ir_function *erase = map_operation(type->map, IR_BOOL, "erase", "False if the key was absent.");
    IR_BODY (erase) {
        const struct slots s = slots_param(type);
        ir_val *key = ir_param(s.ir, "key", IR_U64);
        if (type->probing->markers) {
            IR_IF (slots_is_marker(&s, key)) {
                IR_IF (ir_not(slots_holds_marker(&s, key)))
                    ir_return(s.ir, false);
                emit_forget_marker(&s, key);
                ir_return(s.ir, true);
            }
        }
        const struct lookup lookup = emit_lookup(&s, key);
        IR_IF (ir_not(lookup.found))
            ir_return(s.ir, false);
        emit_remove(&s, lookup);
        ir_return(s.ir, true);
    }
    return erase;
}

void slots_define_operations(struct slots_type *type)
{
    struct map_type *map = type->map;
    const ir_type *pointer = ir_pointer(type->generator->ir, map->value);
    map->find = define_find(type, pointer);
    map->upsert = define_upsert(type, pointer);
    map->erase = define_erase(type);
}
