#include "tests/support/maps.h"
#include "jit/keys/key.h"

static ir_function *exported(const struct map_type *type, const ir_type *result, const char *name)
{
    return ir_function_new(type->generator->ir, IR_EXPORTED, result, name);
}

static ir_val *word_param(const struct map_type *type)
{
    return key_of_word(type->generator, ir_param(type->generator->ir, "word", IR_U64));
}

static void export_access(const struct map_type *type, const char *name, bool stores)
{
    ir_module *ir = type->generator->ir;
    IR_BODY (exported(type, IR_BOOL, name)) {
        const struct map map = map_param(type);
        ir_val *key = word_param(type);
        ir_val *word = ir_deref(ir_param(ir, "crossing", ir_pointer(ir, IR_U64)));
        ir_val *value = stores ? map_upsert(map, key) : map_find(map, key);
        IR_IF (ir_eq(value, 0))
            ir_return(ir, false);
        ir_val *before =
            ir_let("before", type->value_size == MAP_SET ? ir_u64(ir, 1) : map_load(type, value));
        if (stores)
            map_store(type, value, word);
        ir_set(word, before);
        ir_return(ir, true);
    }
}

static void export_put(const struct map_type *type)
{
    ir_module *ir = type->generator->ir;
    IR_BODY (exported(type, IR_BOOL, "test_put")) {
        const struct map map = map_param(type);
        ir_val *key = word_param(type);
        ir_val *value = ir_cast(type->value, ir_param(ir, "value", IR_U64));
        ir_return(ir, ir_call(type->put, map.self, key, value));
    }
}

static void export_sweep(const struct map_type *type)
{
    ir_module *ir = type->generator->ir;
    IR_BODY (exported(type, IR_U64, "test_sweep")) {
        const struct map map = map_param(type);
        ir_val *keys = ir_param(ir, "keys", ir_pointer(ir, IR_U64));
        ir_val *doomed = ir_param(ir, "doomed", IR_U64);
        ir_val *iterator = ir_local(ir, "iterator", type->iterator);
        ir_val *key = key_zero(type->generator), *count = ir_let("count", ir_u64(ir, 0));
        ir_do(ir_call(type->begin, map.self, iterator));
        IR_WHILE (ir_ne(ir_call(type->advance, map.self, iterator, ir_address(key)), 0)) {
            ir_set(ir_at(keys, count), key_word(type->generator, key, 0));
            IR_IF (ir_ne(ir_and(ir_at(keys, count), doomed), 0))
                ir_do(ir_call(type->erase_at, map.self, iterator));
            ir_add_to(count, 1);
        }
        ir_return(ir, count);
    }
}

static void emit(struct generator *generator, const void *values)
{
    ir_module *ir = generator->ir;
    const struct map_type *type = map_define(generator, "map", *(const uint64_t *)values);
    IR_BODY (exported(type, ir_pointer(ir, type->layout), "test_create"))
        ir_return(ir, map_new(type).self);
    IR_BODY (exported(type, IR_VOID, "test_destroy"))
        map_delete(map_param(type));
    export_access(type, "test_find", false);
    export_access(type, "test_exchange", true);
    if (generator->kind == BUILD_COUNTING)
        export_put(type);
    export_sweep(type);
    IR_BODY (exported(type, IR_U64, "test_size"))
        ir_return(ir, map_size(map_param(type)));
    IR_BODY (exported(type, IR_BOOL, "test_erase")) {
        const struct map map = map_param(type);
        ir_return(ir, map_erase(map, word_param(type)));
    }
    IR_BODY (exported(type, IR_U64, "test_list")) {
        const struct map map = map_param(type);
        ir_val *keys = ir_param(ir, "keys", ir_pointer(ir, IR_U64));
        ir_val *count = ir_let("count", ir_u64(ir, 0));
        MAP_EACH (map, entry) {
            ir_set(ir_at(keys, count), key_word(generator, entry.key, 0));
            ir_add_to(count, 1);
        }
        ir_return(ir, count);
    }
}

#define BIND(map, name) \
    ((map).name = (__typeof__((map).name))library_function(&(map).library, "test_" #name))

struct test_map test_map_new(const struct variant *variant, uint64_t value_size,
                             enum build_kind kind)
{
    struct test_map map = {.library =
                               test_library(variant, (struct program){emit, &value_size}, kind)};
    BIND(map, create);
    BIND(map, destroy);
    BIND(map, size);
    BIND(map, find);
    BIND(map, exchange);
    if (kind == BUILD_COUNTING)
        BIND(map, put);
    BIND(map, erase);
    BIND(map, list);
    BIND(map, sweep);
    return map;
}
