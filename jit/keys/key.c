#include "jit/keys/key.h"

#include <inttypes.h>

#include "jit/hashes/hash.h"

enum { QUOTED_BYTES = 60 };

static const ir_type *define_text(ir_module *ir)
{
    ir_type *text = ir_struct(ir, "text");
    ir_add_field(text, "data", ir_pointer(ir, IR_U8), NULL);
    ir_add_field(text, "length", IR_U64, "in bytes");
    return text;
}

static ir_val *text_at(const struct generator *generator, const char *name, ir_val *word)
{
    return ir_let(name, ir_cast(ir_pointer(generator->ir, generator->text), word));
}

static ir_val *emit_hash(const struct generator *generator, ir_val *key)
{
    const struct variant *variant = generator->variant;
    if (!generator->text)
        return hash_emit(variant, key);
    ir_val *text = text_at(generator, "text", key);
    ir_val *data = ir_let("data", ir_field(text, "data"));
    return variant->hash->emit_text(variant, data, ir_let("length", ir_field(text, "length")));
}

/* Equal addresses are no short cut: a program seldom looks up the very string that it stored. */
static ir_val *emit_equal(const struct generator *generator, ir_val *stored, ir_val *key)
{
    ir_module *ir = generator->ir;
    if (!generator->text)
        return ir_eq(stored, key);
    const ir_type *memory = ir_pointer(ir, IR_VOID);
    ir_function *compare =
        ir_import(ir, "string.h", IR_I32, "memcmp", memory, memory, IR_U64, NULL);
    ir_val *a = text_at(generator, "a", stored);
    ir_val *b = text_at(generator, "b", key);
    ir_val *length = ir_field(b, "length");
    return ir_both(ir_eq(ir_field(a, "length"), length),
                   ir_eq(ir_call(compare, ir_field(a, "data"), ir_field(b, "data"), length), 0));
}

void key_define(struct generator *generator)
{
    ir_module *ir = generator->ir;
    const struct variant *variant = generator->variant;
    generator->key = IR_U64;
    if (variant->key_type == KEY_TEXT)
        generator->text = define_text(ir);

    generator->hash =
        ir_function_new(ir, generator_linkage(variant->hash_call), IR_U64, "hash_key");
    ir_describe(generator->hash,
                ir_format(ir, "%s: %s.",
                          variant->hash->file ? variant->hash->function : variant->hash->name,
                          variant->hash->summary));
    IR_BODY (generator->hash)
        ir_return(ir, emit_hash(generator, ir_param(ir, "key", IR_U64)));

    generator->equal =
        ir_function_new(ir, generator_linkage(variant->eq_call), IR_BOOL, "keys_equal");
    IR_BODY (generator->equal) {
        ir_val *stored = ir_param(ir, "stored", IR_U64);
        ir_val *key = ir_param(ir, "key", IR_U64);
        ir_return(ir, emit_equal(generator, stored, key));
    }
}

char *key_in_words(const struct key_type *type, uint64_t word)
{
    if (type == KEY_INTEGER)
        return g_strdup_printf("the key %" PRIu64, word);
    const struct text_key *text = text_of_word(word);
    g_autofree char *start = g_strndup((const char *)text->data, MIN(text->length, QUOTED_BYTES));
    g_autofree char *escaped = g_strescape(start, NULL);
    return g_strdup_printf("the key \"%s%s\"", escaped, text->length > QUOTED_BYTES ? "..." : "");
}
