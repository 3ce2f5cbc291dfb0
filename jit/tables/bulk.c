#include "jit/tables/bulk.h"

#include "jit/counters.h"
#include "jit/keys/key.h"

ir_val *map_peek(struct map map, ir_val *key)
{
    return map_operate(map, map.type->peek, key, "peeked");
}

ir_val *map_increment(struct map map, ir_val *key)
{
    ir_module *ir = map.type->generator->ir;
    ir_val *one = ir_constant(ir, map.type->value, 1),
           *no_total = ir_constant(ir, ir_pointer(ir, map.type->value), 0);
    ir_val *counted = ir_let("counted", ir_call(map.type->add, map.self, key, one, no_total));
    counters_end_operation(map.type->generator);
    return counted;
}

void map_decrement(struct map map, ir_val *key)
{
    ir_do(ir_call(map.type->decrement, map.self, key));
    counters_end_operation(map.type->generator);
}

void map_prefetch(struct map map, ir_val *key)
{
    if (map.type->prefetch)
        ir_do(ir_call(map.type->prefetch, map.self, key));
}

ir_val *map_scan(struct map map, ir_val *iterator, ir_val *out, uint32_t wanted)
{
    ir_val *bits = ir_u64(ir_module_of(out), wanted);
    return ir_let("scanned",
                  wanted ? ir_call(map.type->scan_values, map.self, ir_address(iterator), out, bits)
                         : ir_call(map.type->scan_keys, map.self, ir_address(iterator), out));
}

ir_function *map_scan_function(const struct map_type *type, bool by_value)
{
    if (by_value)
        return map_operation(type, IR_U64, "scan_values",
                             "The next keys whose value's bit is in `wanted`.");
    return map_operation(type, IR_U64, "scan_keys", "The next batch of keys.");
}

struct map_scan map_scan_params(const struct map_type *type, bool by_value)
{
    ir_module *ir = type->generator->ir;
    struct map_scan scan;
    scan.iterator = map_iterator_param(type);
    scan.out = ir_param(ir, "out", ir_pointer(ir, type->generator->key));
    scan.wanted = by_value ? ir_param(ir, "wanted", IR_U64) : NULL;
    scan.count = ir_let("count", ir_u64(ir, 0));
    return scan;
}

void map_scan_offer(struct map_scan scan, ir_val *key, ir_val *value)
{
    ir_set(ir_at(scan.out, scan.count), key);
    if (!scan.wanted) {
        ir_add_to(scan.count, 1);
        return;
    }
    IR_IF (ir_le(value, MAP_SCAN_MAX_VALUE))
        ir_add_to(scan.count, ir_and(ir_shr(scan.wanted, ir_cast(IR_U64, value)), 1));
}

void map_return_peeked(const struct map_type *type, ir_val *found)
{
    ir_module *ir = type->generator->ir;
    IR_IF (ir_eq(found, 0))
        ir_return(ir, 0);
    ir_return(ir, type->value_size == MAP_SET ? ir_u64(ir, 1) : ir_cast(IR_U64, ir_deref(found)));
}

ir_function *map_update_function(const struct map_type *type, bool adds)
{
    if (adds)
        return map_operation(
            type, IR_BOOL, "add",
            "Adds to the key's value, which is 0 if new. False when out of memory.");
    return map_operation(type, IR_BOOL, "put", "Sets the key's value. False when out of memory.");
}

struct map_update map_update_params(const struct map_type *type, bool adds)
{
    ir_module *ir = type->generator->ir;
    ir_val *number = ir_param(ir, adds ? "amount" : "number", type->value);
    return (struct map_update){number,
                               adds ? ir_param(ir, "total", ir_pointer(ir, type->value)) : NULL};
}

ir_val *map_updated(struct map_update update, ir_val *old)
{
    if (!update.total)
        return update.number;
    ir_val *sum = ir_let("sum", ir_add(old, update.number));
    IR_IF (ir_ne(update.total, 0))
        ir_set(ir_deref(update.total), sum);
    return sum;
}

void map_return_updated(struct map_update update, ir_val *stored)
{
    ir_module *ir = ir_module_of(stored);
    IR_IF (ir_unlikely(ir_eq(stored, 0)))
        ir_return(ir, false);
    ir_set(ir_deref(stored), map_updated(update, ir_deref(stored)));
    ir_return(ir, true);
}

static ir_function *derive_scan(const struct map_type *type, bool by_value)
{
    ir_module *ir = type->generator->ir;
    ir_function *function = map_scan_function(type, by_value);
    IR_BODY (function) {
        const struct map map = map_param(type);
        const struct map_scan scan = map_scan_params(type, by_value);
        IR_WHILE (ir_lt(scan.count, MAP_SCAN_BATCH)) {
            const struct map_entry entry = map_read_entry(map, scan.iterator);
            IR_IF (ir_eq(entry.value, 0))
                ir_break(ir);
            map_scan_offer(scan, entry.key, ir_deref(entry.value));
        }
        ir_return(ir, scan.count);
    }
    return function;
}

/* These three are inlined, so that each costs the calls of the basic operations and no more. */
static ir_function *derive_peek(const struct map_type *type)
{
    ir_function *peek = map_function(type, IR_INLINE, IR_U64, "peek", NULL);
    IR_BODY (peek) {
        const struct map map = map_param(type);
        ir_val *key = ir_param(type->generator->ir, "key", type->generator->key);
        map_return_peeked(type, ir_let("found", ir_call(type->find, map.self, key)));
    }
    return peek;
}

static ir_function *derive_update(const struct map_type *type, bool adds)
{
    ir_function *function = map_function(type, IR_INLINE, IR_BOOL, adds ? "add" : "put", NULL);
    IR_BODY (function) {
        const struct map map = map_param(type);
        ir_val *key = ir_param(type->generator->ir, "key", type->generator->key);
        const struct map_update update = map_update_params(type, adds);
        map_return_updated(update, ir_let("stored", ir_call(type->upsert, map.self, key)));
    }
    return function;
}

static ir_function *derive_decrement(const struct map_type *type)
{
    ir_function *decrement = map_function(type, IR_INLINE, IR_VOID, "decrement", NULL);
    IR_BODY (decrement) {
        const struct map map = map_param(type);
        ir_val *key = ir_param(type->generator->ir, "key", type->generator->key);
        ir_val *value = ir_deref(ir_let("found", ir_call(type->find, map.self, key)));
        ir_sub_from(value, 1);
        IR_IF (ir_eq(value, 0))
            ir_do(ir_call(type->erase, map.self, key));
    }
    return decrement;
}

void map_complete(struct map_type *type)
{
    if (!type->peek && !ir_is_struct(type->value))
        type->peek = derive_peek(type);
    if (!type->scan_keys)
        type->scan_keys = derive_scan(type, false);
    if (map_has_numbers(type)) {
        type->put = type->put ? type->put : derive_update(type, false);
        type->add = type->add ? type->add : derive_update(type, true);
        type->decrement = type->decrement ? type->decrement : derive_decrement(type);
        type->scan_values = type->scan_values ? type->scan_values : derive_scan(type, true);
    }
    map_define_batches(type);
}
