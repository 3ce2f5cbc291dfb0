/* A growing array of words in generated code. Zeroed memory is an empty list. */
#pragma once

#include "jit/generator.h"

struct list_type {
    const struct generator *generator;
    const ir_type *layout; /* items, count, capacity */
    ir_function *grow;
};

struct list {
    const struct list_type *type;
    ir_val *self; /* a place */
};

const struct list_type *list_define(const struct generator *generator);

ir_val *list_count(struct list list);
ir_val *list_at(struct list list, ir_val *index);
/* These return false from the open function when out of memory. */
void list_reserve(struct list list, ir_val *needed);
void list_make_room(struct list list, ir_val *more);
void list_push(struct list list, ir_val *item);
void list_destroy(struct list list);
