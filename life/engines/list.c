#include "life/engines/list.h"

#include "life/engines/engine.h"

static ir_val *capacity_of(struct list list)
{
    return ir_field(list.self, "capacity");
}

const struct list_type *list_define(const struct generator *generator)
{
    ir_module *ir = generator->ir;
    const ir_type *words = ir_pointer(ir, IR_U64);
    ir_type *layout = ir_struct(ir, "list");
    ir_add_field(layout, "items", words, NULL);
    ir_add_field(layout, "count", IR_U64, NULL);
    ir_add_field(layout, "capacity", IR_U64, NULL);

    struct list_type *type = ir_allocate(ir, sizeof *type);
    *type =
        (struct list_type){generator, layout, ir_function_new(ir, IR_COLD, IR_BOOL, "list_grow")};
    IR_BODY (type->grow) {
        const struct list list = {type, ir_deref(ir_param(ir, "list", ir_pointer(ir, layout)))};
        ir_val *needed = ir_param(ir, "needed", IR_U64);
        ir_val *capacity = ir_let("capacity", ir_add(ir_add(needed, ir_div(needed, 2)), 64));
        ir_val *items = ir_let(
            "items",
            ir_cast(words, ir_call(generator->allocate, ir_mul(capacity, sizeof(uint64_t)))));
        emit_require(items);
        IR_FOR (ir, i, list_count(list))
            ir_set(ir_at(items, i), list_at(list, i));
        list_destroy(list);
        ir_set(ir_field(list.self, "items"), items);
        ir_set(capacity_of(list), capacity);
        ir_return(ir, true);
    }
    return type;
}

ir_val *list_count(struct list list)
{
    return ir_field(list.self, "count");
}

ir_val *list_at(struct list list, ir_val *index)
{
    return ir_at(ir_field(list.self, "items"), index);
}

void list_reserve(struct list list, ir_val *needed)
{
    IR_IF (ir_unlikely(ir_gt(needed, capacity_of(list))))
        emit_require(ir_call(list.type->grow, ir_address(list.self), needed));
}

void list_make_room(struct list list, ir_val *more)
{
    list_reserve(list, ir_add(list_count(list), more));
}

void list_push(struct list list, ir_val *item)
{
    list_make_room(list, ir_u64(ir_module_of(item), 1));
    ir_set(list_at(list, list_count(list)), item);
    ir_add_to(list_count(list), 1);
}

void list_destroy(struct list list)
{
    ir_do(ir_call(list.type->generator->release, ir_field(list.self, "items"),
                  ir_mul(capacity_of(list), sizeof(uint64_t))));
}
