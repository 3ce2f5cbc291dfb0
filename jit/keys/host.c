/*
 * lab holds a text key as one word, the address of its struct. A foreign table takes that word as
 * it is, and a built-in one takes the struct.
 */
#include "jit/keys/key.h"

static bool takes_struct(const struct generator *generator)
{
    return generator->key == generator->text;
}

ir_val *key_array_param(const struct generator *generator, const char *name)
{
    return ir_param(generator->ir, name,
                    ir_pointer(generator->ir, takes_struct(generator) ? IR_U64 : generator->key));
}

ir_val *key_from_host(const struct generator *generator, ir_val *element)
{
    return takes_struct(generator)
               ? ir_deref(ir_cast(ir_pointer(generator->ir, generator->text), element))
               : element;
}

/* A text's struct goes right behind the word that points to it. */
ir_val *key_out_param(const struct generator *generator, const char *name)
{
    ir_val *room = key_array_param(generator, name);
    if (!takes_struct(generator))
        return room;
    ir_val *text = ir_cast(ir_pointer(generator->ir, generator->text), ir_address(ir_at(room, 1)));
    ir_set(ir_at(room, 0), ir_cast(IR_U64, text));
    return text;
}

struct key_batch key_batch_from_host(const struct generator *generator, ir_val *keys, ir_val *count,
                                     uint32_t most)
{
    if (!takes_struct(generator))
        return (struct key_batch){keys, NULL};
    ir_module *ir = generator->ir;
    ir_val *starts = ir_local(ir, "starts", ir_array(ir, ir_pointer(ir, IR_U8), most));
    ir_val *lengths = ir_local(ir, "lengths", ir_array(ir, IR_U64, most));
    IR_FOR (ir, i, count) {
        ir_val *text = key_from_host(generator, ir_at(keys, i));
        ir_set(ir_at(starts, i), ir_field(text, "data"));
        ir_set(ir_at(lengths, i), ir_field(text, "length"));
    }
    return (struct key_batch){ir_address(ir_at(starts, 0)), ir_address(ir_at(lengths, 0))};
}
