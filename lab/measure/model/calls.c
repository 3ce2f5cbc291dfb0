/* Gives maps of every type one set of signatures. lab/export/adapter.inc does so for a header. */
#include "lab/measure/model/model.h"

#include <dlfcn.h>

static ir_function *exported(const struct map_type *type, const ir_type *result, const char *name)
{
    ir_module *ir = type->generator->ir;
    return ir_function_new(ir, IR_EXPORTED, result, ir_format(ir, "%s_model_%s", type->name, name));
}

/* `parameters` has a letter for each after the map: key, out, cursor, iterator or word. */
static void forward(const struct map_type *type, ir_function *operation, const ir_type *result,
                    const char *name, const char *parameters)
{
    ir_module *ir = type->generator->ir;
    if (!operation)
        return;
    IR_BODY (exported(type, result, name)) {
        ir_val *arguments[5] = {map_param(type).self};
        for (size_t i = 0; parameters[i]; i++) {
            const char kind = parameters[i];
            const ir_type *target = kind == 'c' ? IR_U64 : type->generator->key;
            const ir_type *pointer = ir_pointer(ir, kind == 'i' ? type->iterator : target);
            ir_val *given = ir_param(ir, ir_format(ir, "%c", kind), kind == 'w' ? IR_U64 : pointer);
            arguments[i + 1] = kind == 'k' ? ir_deref(given) : given;
        }
        if (result == IR_VOID)
            ir_do(ir_call_with(operation, arguments));
        else
            ir_return(ir, ir_call_with(operation, arguments));
    }
}

void model_emit(const struct map_type *type)
{
    ir_module *ir = type->generator->ir;
    const ir_type *value = ir_pointer(ir, type->value);
    IR_BODY (exported(type, ir_pointer(ir, type->layout), "create"))
        ir_return(ir, map_new(type).self);
    IR_BODY (exported(type, IR_VOID, "destroy"))
        map_delete(map_param(type));
#define FORWARD(name, result, parameters) forward(type, type->name, result, #name, parameters)
    FORWARD(reserve, IR_BOOL, "w");
    FORWARD(size, IR_U64, "");
    FORWARD(find, value, "k");
    FORWARD(upsert, value, "k");
    FORWARD(erase, IR_BOOL, "k");
    FORWARD(next, value, "co");
    if (!type->clear) /* a user's table, whose other operations lab derives from those above */
        return;
    FORWARD(clear, IR_VOID, "");
    FORWARD(begin, IR_VOID, "i");
    FORWARD(advance, value, "io");
    FORWARD(erase_at, IR_VOID, "i");
    FORWARD(peek, IR_U64, "k");
    FORWARD(increment, IR_BOOL, "k");
    FORWARD(decrement, IR_VOID, "k");
    FORWARD(scan_keys, IR_U64, "co");
    FORWARD(scan_values, IR_U64, "cow");
}

static void *bound(const struct library *library, const char *name, const char *operation)
{
    g_autofree char *symbol = g_strconcat(name, "_model_", operation, NULL);
    return dlsym(library->handle, symbol);
}

struct model_map model_bind(const struct library *library, const char *name,
                            const struct key_type *key_type, uint64_t value_size)
{
#define BOUND(operation) .operation = bound(library, name, #operation)
    return (struct model_map){.name = name,
                              .key_type = key_type,
                              .value_size = value_size,
                              .account = library->account,
                              BOUND(create),
                              BOUND(destroy),
                              BOUND(reserve),
                              BOUND(size),
                              BOUND(find),
                              BOUND(upsert),
                              BOUND(erase),
                              BOUND(next),
                              BOUND(clear),
                              BOUND(begin),
                              BOUND(advance),
                              BOUND(erase_at),
                              BOUND(contains),
                              BOUND(insert),
                              BOUND(peek),
                              BOUND(increment),
                              BOUND(decrement),
                              BOUND(scan_keys),
                              BOUND(scan_values)};
}
