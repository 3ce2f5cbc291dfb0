/* What a key word means: how it is hashed, and when two are equal. */
#pragma once

#include "jit/generator.h"

/* Defines the generator's `hash` and `equal`. */
void key_define(struct generator *generator);
