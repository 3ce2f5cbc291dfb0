/* Where text keys live, and a set that tells which keys have been seen. */
#pragma once

#include "jit/keys/text.h"
#include "jit/variant.h"

/* Texts never move, and last until the last reference to their store is dropped. */
struct text_store;

struct text_store *text_store_new(void);
struct text_store *text_store_ref(struct text_store *store);
void text_store_unref(struct text_store *store);
/* The key word of a copy of the text. Its bytes follow its struct text_key in memory. */
uint64_t text_store_add(struct text_store *store, struct text_key text);
/* Copies the first `count` distinct texts, or all if there are fewer, and adds them to `words`. */
void text_store_sample(const struct text_store *store, uint64_t count, struct text_store *copies,
                       GArray *words);

/* A set of key words, in which text keys are equal if their bytes are. */
GHashTable *key_set_new(const struct key_type *type);
/* False if an equal key was there. */
bool key_set_add(GHashTable *set, uint64_t word);
/* Stores the text and adds it to the set and to `words`, unless an equal one was there. */
bool key_set_add_text(GHashTable *set, struct text_key text, struct text_store *store,
                      GArray *words);
