#include "lab/measure/model/model.h"

#include "jit/keys/type.h"
#include "jit/support/random.h"

enum { LONGEST_TEXT = 300 };

/* The bytes that tell one key from another. */
static GBytes *identity_of(const struct key_type *type, const void *key)
{
    uint64_t words[MAX_KEY_BYTES / 8] = {0};
    for (uint32_t i = 0; i < key_type_words(type); i++)
        words[i] = key_type_word(type, key, i);
    return type == KEY_TEXT ? g_bytes_new(text_of_word(*words)->data, text_of_word(*words)->length)
                            : g_bytes_new(words, type->size);
}

int32_t model_key_number(const struct model_keys *keys, const void *key)
{
    g_autoptr(GBytes) identity = identity_of(keys->type, key);
    return GPOINTER_TO_INT(g_hash_table_lookup(keys->numbers, identity)) - 1;
}

/* A text ends where its block does, so that a sanitizer sees a read past it. */
static void append_copy(const struct model_keys *keys, GArray *array, const void *key)
{
    const struct key_type *type = keys->type;
    struct text_key *copy = NULL;
    if (type == KEY_TEXT) {
        const struct text_key *text = text_of_word(key_type_word(type, key, 0));
        copy = g_malloc0(sizeof *copy + text->length + keys->ends_in_zero);
        *copy = (struct text_key){memcpy(copy + 1, text->data, text->length), text->length};
    }
    g_array_append_vals(array, copy ? &copy : key, 1);
}

void model_keys_add(struct model_keys *keys, const void *key)
{
    if (model_key_number(keys, key) >= 0)
        return;
    append_copy(keys, keys->stored, key);
    append_copy(keys, keys->lookups, key);
    g_hash_table_insert(keys->numbers, identity_of(keys->type, key),
                        GUINT_TO_POINTER(keys->stored->len));
}

/* The values that tables like to reserve, then keys that differ in few bits, then in many. */
static void add_fixed(struct model_keys *keys, uint32_t number, GRand *random)
{
    enum { KINDS = 5 };
    const uint32_t count = key_type_words(keys->type), kind = number % KINDS;
    const uint64_t n = number / KINDS / count, scattered = random_word(random);
    const uint64_t varied[KINDS] = {n, ~n, (n + 1) << 32, (UINT64_C(1) << 63) + n, scattered};
    const uint64_t others[KINDS] = {0, UINT64_MAX, 0, 1, scattered};
    uint64_t words[MAX_KEY_BYTES / 8];
    for (uint32_t i = 0; i < count; i++)
        words[i] =
            (i == number / KINDS % count ? varied : others)[kind] & key_type_mask(keys->type, i);
    model_keys_add(keys, words);
}

/* Texts of every short length and some long ones, with zero bytes, that differ in one byte. */
static void add_text(struct model_keys *keys, uint32_t number, GRand *random)
{
    uint8_t bytes[LONGEST_TEXT];
    const struct text_key text = {bytes, number % (number % 8 ? 35 : LONGEST_TEXT)};
    memset(bytes, number % 3 ? 'a' : 0, sizeof bytes);
    if (text.length > 0 && number > 2 * 35)
        bytes[number % 2 ? text.length - 1 : random_below(random, text.length)] =
            (uint8_t)g_rand_int(random);
    model_keys_add(keys, &(const struct text_key *){&text});
}

struct model_keys *model_keys_new(const struct key_type *type, uint32_t count)
{
    struct model_keys *keys = g_new(struct model_keys, 1);
    *keys = (struct model_keys){
        type, g_array_new(false, false, type->size), g_array_new(false, false, type->size),
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL)};
    g_autoptr(GRand) random = seeded_random(0, "model keys");
    for (uint32_t i = 0; i < 4 * count && keys->stored->len < count; i++)
        (type == KEY_TEXT ? add_text : add_fixed)(keys, i, random);
    return keys;
}

void model_keys_free(struct model_keys *keys)
{
    for (guint i = 0; keys->type == KEY_TEXT && i < keys->stored->len; i++) {
        g_free(g_array_index(keys->stored, void *, i));
        g_free(g_array_index(keys->lookups, void *, i));
    }
    g_array_unref(keys->stored);
    g_array_unref(keys->lookups);
    g_hash_table_unref(keys->numbers);
    g_free(keys);
}
