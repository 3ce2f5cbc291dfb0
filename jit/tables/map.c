#include "jit/tables/map.h"

#include "jit/counters.h"
#include "jit/tables/bulk.h"
#include "jit/tables/table.h"

const struct map_type *map_define(const struct generator *generator, const char *name,
                                  uint64_t value_size)
{
    struct map_type *type = ir_allocate(generator->ir, sizeof *type);
    *type = (struct map_type){.generator = generator, .name = name, .value_size = value_size};
    generator->variant->table->define(type);
    map_complete(type);
    return type;
}

ir_function *map_function(const struct map_type *type, enum ir_linkage linkage,
                          const ir_type *result, const char *name, const char *purpose)
{
    ir_module *ir = type->generator->ir;
    ir_function *function =
        ir_function_new(ir, linkage, result, ir_format(ir, "%s_%s", type->name, name));
    ir_describe(function, purpose);
    return function;
}

ir_function *map_operation(const struct map_type *type, const ir_type *result, const char *name,
                           const char *purpose)
{
    return map_function(type, generator_linkage(type->generator->variant->ops_call), result, name,
                        purpose);
}

struct map map_param(const struct map_type *type)
{
    ir_module *ir = type->generator->ir;
    return (struct map){type, ir_param(ir, "map", ir_pointer(ir, type->layout))};
}

struct map map_new(const struct map_type *type)
{
    const struct map map = {type,
                            ir_let("map", generator_new_object(type->generator, type->layout))};
    IR_IF (ir_both(ir_ne(map.self, 0), ir_not(map_init(map)))) {
        generator_free_object(type->generator, map.self, type->layout);
        ir_set(map.self, 0);
    }
    return map;
}

void map_delete(struct map map)
{
    IR_IF (ir_ne(map.self, 0)) {
        map_destroy(map);
        generator_free_object(map.type->generator, map.self, map.type->layout);
    }
}

ir_val *map_init(struct map map)
{
    const struct generator *generator = map.type->generator;
    return ir_call(map.type->init, map.self, ir_u64(generator->ir, generator->variant->reserve));
}

ir_val *map_reserve(struct map map, ir_val *entries)
{
    return ir_call(map.type->reserve, map.self, entries);
}

ir_val *map_size(struct map map)
{
    return ir_call(map.type->size, map.self);
}

void map_destroy(struct map map)
{
    ir_do(ir_call(map.type->destroy, map.self));
}

ir_val *map_operate(struct map map, ir_function *operation, ir_val *key, const char *result_name)
{
    ir_val *result = ir_let(result_name, ir_call(operation, map.self, key));
    counters_end_operation(map.type->generator);
    return result;
}

ir_val *map_find(struct map map, ir_val *key)
{
    return map_operate(map, map.type->find, key, "found");
}

ir_val *map_upsert(struct map map, ir_val *key)
{
    return map_operate(map, map.type->upsert, key, "stored");
}

ir_val *map_erase(struct map map, ir_val *key)
{
    return map_operate(map, map.type->erase, key, "erased");
}

struct map_entry map_open_each(struct map map)
{
    ir_module *ir = map.type->generator->ir;
    ir_val *cursor = ir_let("cursor", ir_u64(ir, 0));
    ir_open_loop(ir, NULL);
    ir_val *key = ir_let("key", ir_u64(ir, 0));
    ir_val *value =
        ir_let("value", ir_call(map.type->next, map.self, ir_address(cursor), ir_address(key)));
    IR_IF (ir_eq(value, 0))
        ir_break(ir);
    return (struct map_entry){key, ir_deref(value)};
}
