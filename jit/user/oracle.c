#include "jit/user/oracle.h"

#include <inttypes.h>

#include "jit/error.h"
#include "jit/keys/key.h"

#define ORACLE_SYMBOL "lab_oracle"

void oracle_emit(struct generator *generator)
{
    ir_module *ir = generator->ir;
    const struct variant *variant = generator->variant;
    IR_BODY (ir_function_new(ir, IR_EXPORTED, IR_U64, ORACLE_SYMBOL)) {
        if (variant->key_type == KEY_TEXT) {
            ir_val *data = ir_param(ir, "data", ir_pointer(ir, IR_U8));
            ir_return(ir, variant->hash->emit_text(variant, data, ir_param(ir, "length", IR_U64)));
        } else {
            ir_val *key = ir_param(ir, "key", IR_U64);
            ir_param(ir, "modulus", IR_U64);
            ir_return(ir, hash_emit(variant, key));
        }
    }
}

struct hash oracle_bind(const struct hash *hash, const struct library *library)
{
    any_function *oracle = library_function(library, ORACLE_SYMBOL);
    struct hash bound = *hash;
    bound.oracle = (__typeof__(bound.oracle))oracle;
    bound.text_oracle = (__typeof__(bound.text_oracle))oracle;
    return bound;
}

/* Among other bytes, which shows up a hash that reads past its key or hashes the address. */
static uint64_t hash_elsewhere(const struct variant *variant, uint64_t word)
{
    enum { MARGIN = 64 };
    if (variant->key_type == KEY_INTEGER)
        return hash_expected(variant, word);
    const struct text_key *text = text_of_word(word);
    g_autofree uint8_t *room = g_malloc0(MARGIN + text->length + MARGIN + 1);
    memset(room, '#', MARGIN + text->length + MARGIN);
    const struct text_key copy = {memcpy(room + MARGIN, text->data, text->length), text->length};
    return hash_expected(variant, (uintptr_t)&copy);
}

bool oracle_check_steady(const struct variant *bound, const uint64_t *words, uint64_t count,
                         GError **error)
{
    g_autofree uint64_t *first = g_new(uint64_t, count);
    for (uint64_t i = 0; i < count; i++)
        first[i] = hash_expected(bound, words[i]);
    for (uint64_t i = 0; i < count; i++) {
        const uint64_t again = hash_elsewhere(bound, words[i]);
        if (again == first[i])
            continue;
        g_autofree char *key = key_in_words(bound->key_type, words[i]);
        return jit_fail(error,
                        "gives different hashes for one key: %016" PRIx64 " and then %016" PRIx64
                        " for %s; a hash may depend on %s alone",
                        first[i], again, key,
                        bound->key_type == KEY_TEXT ? "the `length` bytes at `data`" : "the key");
    }
    return true;
}
