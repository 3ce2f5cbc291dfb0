/* A user's hash has no twin on the host, so a build of it alone stands in as its oracle. */
#include "jit/foreign/user/user.h"

#include <inttypes.h>

#include "jit/error.h"
#include "jit/foreign/user/call.h"
#include "jit/keys/key.h"

#define ORACLE_SYMBOL "lab_oracle"

enum { LEAST_KEYS_TO_VARY = 100 };

void oracle_emit(struct generator *generator)
{
    ir_module *ir = generator->ir;
    const struct variant *variant = generator->variant;
    IR_BODY (ir_function_new(ir, IR_EXPORTED, IR_U64, ORACLE_SYMBOL)) {
        if (hash_reads_bytes(variant)) {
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
static uint64_t hash_elsewhere(const struct variant *variant, const uint8_t *key)
{
    enum { MARGIN = 64 };
    const struct key_type *type = variant->key_type;
    if (!hash_reads_bytes(variant))
        return hash_expected(variant, key);
    uint64_t words[MAX_KEY_BYTES / 8] = {0};
    for (uint32_t i = 0; i < key_type_words(type); i++)
        words[i] = key_type_word(type, key, i);
    const struct text_key *text = type == KEY_TEXT
                                      ? text_of_word(words[0])
                                      : &(struct text_key){(const uint8_t *)words, type->size};
    g_autofree uint8_t *room = g_malloc0(MARGIN + text->length + MARGIN + 1);
    memset(room, '#', MARGIN + text->length + MARGIN);
    if (user_call_reads_string(user_call_of(variant)))
        room[MARGIN + text->length] = 0;
    return variant->hash->text_oracle(memcpy(room + MARGIN, text->data, text->length),
                                      text->length);
}

bool oracle_check_steady(const struct variant *bound, const void *keys, uint64_t count,
                         GError **error)
{
    const uint8_t *bytes = keys;
    const uint32_t size = bound->key_type->size;
    g_autofree uint64_t *first = g_new(uint64_t, count);
    bool varies = count < LEAST_KEYS_TO_VARY;
    for (uint64_t i = 0; i < count; i++) {
        first[i] = hash_expected(bound, bytes + i * size);
        varies |= first[i] != first[0];
    }
    for (uint64_t i = 0; i < count; i++) {
        const uint64_t again = hash_elsewhere(bound, bytes + i * size);
        if (again == first[i])
            continue;
        g_autofree char *key = key_in_words(bound->key_type, bytes + i * size);
        return jit_fail(error,
                        "gives different hashes for one key: %016" PRIx64 " and then %016" PRIx64
                        " for %s; a hash may depend on %s alone",
                        first[i], again, key,
                        hash_reads_bytes(bound) ? "the `length` bytes at `data`" : "the key");
    }
    return varies || !user_call_parameter(user_call_of(bound), ROLE_SEED) ||
           jit_fail(error,
                    "gives every key one hash with the seed %" PRIu64 "; give another --hash-seed",
                    bound->hash_seed);
}
