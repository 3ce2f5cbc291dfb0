/* How a key of any type reaches a hash: folded into one word, or as its bytes. */
#include "jit/hashes/hash.h"
#include "jit/keys/key.h"

static ir_val *emit_hash(const struct generator *generator, ir_val *key)
{
    const struct variant *variant = generator->variant;
    if (!hash_reads_bytes(variant))
        return hash_emit(variant, key_fold(generator, key));
    if (generator->text) {
        ir_val *text = key_text(generator, "text", key);
        ir_val *data = ir_let("data", ir_field(text, "data"));
        return variant->hash->emit_text(variant, data, ir_let("length", ir_field(text, "length")));
    }
    if (key_type_has_padding(variant->key_type)) {
        key = ir_let("clean", key);
        key_zero_padding(generator, key);
    }
    return variant->hash->emit_text(variant, ir_bytes_at(ir_address(key), 0),
                                    ir_sizeof(generator->ir, generator->key));
}

void hash_define(struct generator *generator)
{
    ir_module *ir = generator->ir;
    const struct variant *variant = generator->variant;
    generator->hash =
        ir_function_new(ir, generator_linkage(variant->hash_call), IR_U64, "hash_key");
    ir_describe(
        generator->hash,
        hash_spell_call(variant)
            ? ir_format(ir, "A function of your own, called as %s.", hash_spell_call(variant))
            : ir_format(ir, "%s: %s.",
                        variant->hash->file ? variant->hash->function : variant->hash->name,
                        variant->hash->summary));
    IR_BODY (generator->hash)
        ir_return(ir, emit_hash(generator, key_param(generator, "key")));
}
