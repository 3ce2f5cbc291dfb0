/* What a key word means: how it is hashed, and when two are equal. */
#pragma once

#include "jit/generator.h"

/* Defines the generator's `hash` and `equal`. */
void key_define(struct generator *generator);
/* For a message: "the key 7", or the start of a text in quotes. */
char *key_in_words(const struct key_type *type, uint64_t word);
