/* Memory as bytes. All goes through memcpy, which alone may read one type as another in C. */
#include "jit/ir/tree.h"

ir_val *ir_byte_pointer(ir_val *pointer, struct ir_operand offset)
{
    ir_val *bytes = ir_cast(ir_pointer(pointer->module, IR_U8), pointer);
    return offset.value || offset.number ? ir_address(ir_element(bytes, offset)) : bytes;
}

static ir_function *loader_of(ir_module *ir, const ir_type *type)
{
    const char *name = ir_format(ir, "load_u%u", 8 * type->bytes);
    ir_function *load = ir_function_named(ir, name);
    if (load)
        return load;
    load = ir_function_new(ir, IR_INLINE, IR_U64, name);
    IR_BODY (load) {
        ir_val *from = ir_param(ir, "from", ir_pointer(ir, IR_VOID));
        ir_val *loaded = ir_local(ir, "loaded", type);
        ir_copy_bytes(ir_address(loaded), from, ir_sizeof(ir, type));
        ir_return(ir, ir_cast(IR_U64, loaded));
    }
    return load;
}

ir_val *ir_load(ir_val *pointer, uint32_t bytes)
{
    if (ir_unsigned(bytes))
        return ir_call(loader_of(pointer->module, ir_unsigned(bytes)), pointer);
    /* Two loads that overlap. */
    const uint32_t part = bytes > 4 ? 4 : 2, rest = bytes - part;
    return ir_or(ir_load(pointer, part),
                 ir_shl(ir_load(ir_bytes_at(pointer, rest), part), 8 * rest));
}

void ir_store(ir_val *pointer, uint32_t bytes, ir_val *word)
{
    ir_val *stored =
        ir_let("stored", ir_cast(ir_unsigned(bytes) ? ir_unsigned(bytes) : IR_U64, word));
    ir_copy_bytes(pointer, ir_address(stored), ir_u64(word->module, bytes));
}

void ir_zero(ir_val *place)
{
    if (ir_is_struct(place->type))
        ir_zero_bytes(ir_address(place), ir_sizeof(place->module, place->type));
    else
        ir_set(place, 0);
}

void ir_copy(ir_val *place, ir_val *from)
{
    if (ir_is_struct(place->type))
        ir_copy_bytes(ir_address(place), ir_address(from), ir_sizeof(place->module, place->type));
    else
        ir_set(place, from);
}
