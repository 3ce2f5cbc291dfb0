/* The copies of one table's texts. Each stays where it is until it is given back. */
#pragma once

#include "jit/generator.h"

/* A table holds a pointer to `layout`, NULL at first. Each function takes that pointer's address.
 */
struct text_pool {
    const ir_type *layout;
    ir_function *take;      /* uint8_t *(length): room for it and a zero byte, or NULL */
    ir_function *give_back; /* void (uint8_t *room, length) */
    ir_function *free_all;  /* void () */
};

const struct text_pool *text_pool_define(const struct generator *generator);
