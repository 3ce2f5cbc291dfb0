/* Keys in the host's memory: arrays of them, sets of them, and the texts that they point to. */
#pragma once

#include "jit/keys/type.h"
#include "jit/variant.h"

/* Room for a key of any type. On the host, a key's padding is always zero. */
struct any_key {
    uint64_t words[MAX_KEY_BYTES / sizeof(uint64_t)];
};

static inline GArray *key_array_new(const struct key_type *type)
{
    return g_array_new(false, false, type->size);
}

static inline void *key_at(const GArray *keys, uint64_t index)
{
    return keys->data + index * g_array_get_element_size((GArray *)keys);
}

static inline const struct text_key *key_text_at(const GArray *keys, uint64_t index)
{
    return text_of_word(g_array_index(keys, uint64_t, index));
}

/* Texts never move, and last until the last reference to their store is dropped. */
struct text_store;

struct text_store *text_store_new(void);
struct text_store *text_store_ref(struct text_store *store);
void text_store_unref(struct text_store *store);
/* The key of a copy of the text. Its bytes, and a zero, follow its struct text_key in memory. */
uint64_t text_store_add(struct text_store *store, struct text_key text);

struct text_bounds {
    uint64_t longest;
    bool has_zero_byte; /* within a text */
};

struct text_bounds text_store_bounds(const struct text_store *store);
/* Copies the first `count` distinct texts, or all if there are fewer, and adds them to `keys`. */
void text_store_sample(const struct text_store *store, uint64_t count, struct text_store *copies,
                       GArray *keys);

/* Text keys are equal if their bytes are, and must outlive the set. Other keys are copied. */
struct key_set;

struct key_set *key_set_new(const struct key_type *type);
struct key_set *key_set_of(const struct key_type *type, const GArray *keys);
void key_set_free(struct key_set *set);
typedef struct key_set KeySet;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KeySet, key_set_free)

bool key_set_has(const struct key_set *set, const void *key);
/* False if an equal key was there. */
bool key_set_add(struct key_set *set, const void *key);
/* Adds the key if it is new, and gives its place in the order of arrival, from 0. */
uint32_t key_set_number(struct key_set *set, const void *key);
/* Adds the key to the set and to `keys`, unless it was there. A text is first copied to `texts`. */
bool key_set_collect(struct key_set *set, const void *key, struct text_store *texts, GArray *keys);
