/*
 * Opaque entries. The table stores a word for each and never looks into it. Its user supplies the
 * hooks that jit/tables/opaque.h describes, and each hook gets the table's `context`.
 */
#include "jit/keys/key.h"

const struct key_type opaque_key_type = {"opaque", "opaque entries", KIND_OPAQUE, 8, 8,
                                         1,        {{0, 8}}};
const struct key_type opaque_index_key_type = {
    "opaque index", "opaque indexes", KIND_OPAQUE, 4, 4, 1, {{0, 4}}};

static const ir_type *any_pointer(ir_module *ir)
{
    return ir_pointer(ir, IR_VOID);
}

static ir_val *context_param(ir_module *ir)
{
    return ir_param(ir, "context", any_pointer(ir));
}

static void define_memory(struct generator *generator)
{
    ir_module *ir = generator->ir;
    const ir_type *pointer = any_pointer(ir);
    ir_function *take =
        ir_import(ir, IR_NO_DECLARATION, pointer, "hook_allocate", IR_U64, pointer, NULL);
    ir_function *give_back =
        ir_import(ir, IR_NO_DECLARATION, IR_VOID, "hook_release", pointer, IR_U64, pointer, NULL);

    /* A table that grows by copying resizes nothing but NULL. */
    generator->resize = ir_function_new(ir, IR_INLINE, pointer, "take_memory");
    IR_BODY (generator->resize) {
        ir_param(ir, "block", pointer);
        ir_param(ir, "bytes", IR_U64);
        ir_val *more = ir_param(ir, "more", IR_U64);
        ir_return(ir, ir_call(take, more, context_param(ir)));
    }

    generator->allocate = ir_function_new(ir, IR_INLINE, pointer, "take_zeroed_memory");
    IR_BODY (generator->allocate) {
        ir_val *bytes = ir_param(ir, "bytes", IR_U64);
        ir_val *block = ir_let("block", ir_call(take, bytes, context_param(ir)));
        IR_IF (ir_ne(block, 0))
            ir_zero_bytes(block, bytes);
        ir_return(ir, block);
    }

    generator->release = ir_function_new(ir, IR_INLINE, IR_VOID, "give_back_memory");
    IR_BODY (generator->release) {
        ir_val *block = ir_param(ir, "block", pointer);
        ir_val *bytes = ir_param(ir, "bytes", IR_U64);
        ir_val *context = context_param(ir);
        IR_IF (ir_ne(block, 0))
            ir_do(ir_call(give_back, block, bytes, context));
    }
}

void key_define_opaque(struct generator *generator)
{
    ir_module *ir = generator->ir;
    generator->key = generator->stored =
        generator->variant->key_type == KEY_OPAQUE_INDEX ? IR_U32 : IR_U64;
    generator->hash = ir_import(ir, IR_NO_DECLARATION, IR_U64, "hook_hash", generator->stored,
                                any_pointer(ir), NULL);
    generator->equal = ir_import(ir, IR_NO_DECLARATION, IR_BOOL, "hook_matches", generator->stored,
                                 IR_U64, any_pointer(ir), NULL);
    define_memory(generator);
}

ir_val *key_context(const struct generator *generator, ir_val *table)
{
    return generator->variant->key_type->kind == KIND_OPAQUE ? ir_field(table, "context") : NULL;
}
