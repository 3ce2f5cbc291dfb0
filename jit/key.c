#include "jit/key.h"

#include "jit/hashes/hash.h"

void key_define(struct generator *generator)
{
    ir_module *ir = generator->ir;
    const struct variant *variant = generator->variant;

    generator->hash =
        ir_function_new(ir, generator_linkage(variant->hash_call), IR_U64, "hash_key");
    ir_describe(generator->hash,
                ir_format(ir, "%s: %s.", variant->hash->name, variant->hash->summary));
    IR_BODY (generator->hash)
        ir_return(ir, hash_emit(variant, ir_param(ir, "key", IR_U64)));

    generator->equal =
        ir_function_new(ir, generator_linkage(variant->eq_call), IR_BOOL, "keys_equal");
    IR_BODY (generator->equal) {
        ir_val *stored = ir_param(ir, "stored", IR_U64);
        ir_val *key = ir_param(ir, "key", IR_U64);
        ir_return(ir, ir_eq(stored, key));
    }
}
