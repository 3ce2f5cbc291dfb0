/* Sets of keys that a program could as well have had, to see whether a hash's success was luck. */
#include "workloads/keys/keys.h"
#include "workloads/keys/parts.h"

/* The first keys of the set, multiplied and shifted, and then again for each further run. */
static const struct change {
    const char *of_numbers;
    uint64_t shift, factor;
    uint32_t runs, run_bits; /* runs start at least 2^run_bits apart, and always a power of two */
    const char *of_texts, *prefix, *suffix; /* NULL if texts have no such change */
} CHANGES[NEARBY_KEY_SETS] = {
    {"shifted by 1,000,003", 1000003, 1, 1, 0, "after a common start", "/var/lib/records/", ""},
    {"16 times as far apart", 0, 16, 1, 0, "before a common ending", "", ".example.org/index"},
    {"1,000 times as far apart", 0, 1000, 1},
    {"4,096 times as far apart", 0, 4096, 1},
    {"in 2 runs", 0, 1, 2, 20},
    {"in 16 runs", 0, 1, 16, 32, "in 16 numbered runs", "", ""},
};

/* As far as the part allows. */
static uint64_t run_distance(const struct change *change, struct key_extent extent, uint32_t bits)
{
    const uint32_t wanted = MAX(change->run_bits, g_bit_storage(extent.highest - extent.lowest));
    return UINT64_C(1) << MIN(wanted, bits - g_bit_storage(change->runs - 1));
}

struct keys *keys_nearby(const struct keys *keys, uint32_t which)
{
    const struct change *change = &CHANGES[which];
    const struct key_type *type = keys->type;
    const char *description = type == KEY_TEXT ? change->of_texts : change->of_numbers;
    if (keys->shape == SHAPE_RANDOM || !description)
        return NULL;
    const struct key_extent extent = key_extent(type, keys->array);
    const uint64_t distance = run_distance(change, extent, key_part_bits(type, extent.part));
    const guint count = keys->array->len, run_length = (count + change->runs - 1) / change->runs;
    g_autoptr(Keys) nearby = keys_empty(type, keys->seed);
    g_autoptr(KeySet) seen = key_set_new(type);
    g_autoptr(GString) bytes = g_string_new(NULL);
    for (guint i = 0; i < count; i++) {
        const guint run = i / run_length;
        struct any_key key;
        struct text_key text;
        memcpy(&key, key_at(keys->array, i % run_length), type->size);
        if (type == KEY_TEXT) {
            text = *text_of_word(key.words[0]);
            g_string_printf(bytes, "%s%.0u%s", change->prefix, run, run ? "/" : "");
            g_string_append(
                g_string_append_len(bytes, (const char *)text.data, (gssize)text.length),
                change->suffix);
            text = (struct text_key){(const uint8_t *)bytes->str, bytes->len};
            key.words[0] = (uintptr_t)&text;
        } else if (type->kind == KIND_F64) {
            key_set_double(&key, key_double(&key) * (double)change->factor +
                                     (double)(change->shift + ((uint64_t)run << change->run_bits)));
        } else {
            key_set_part(type, &key, extent.part,
                         key_part(type, &key, extent.part) * change->factor + change->shift +
                             run * distance);
        }
        key_set_collect(seen, &key, nearby->texts, nearby->array);
    }
    nearby->description = g_strdup(description);
    /* Far fewer keys would be another job. */
    return nearby->array->len >= count - count / 8 ? g_steal_pointer(&nearby) : NULL;
}
