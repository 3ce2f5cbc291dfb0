/* What the files of this folder share and the tables need not see. */
#pragma once

#include "jit/tables/slots/slots.h"

enum {
    SLOTS_MIN_CAPACITY = 64,
    SLOTS_ASIDE = 4, /* slots past the last one; a whole run of adjacent keys */
};

struct slots_type {
    struct map_type *map;
    const struct generator *generator;
    const struct probing *probing;
    ir_function *search;    /* bool (map, key, mixed, uint64_t *slot) */
    ir_function *find_room; /* uint64_t (map, key, mixed): claims a slot for a new key */
};

/* Adds the map as a parameter of the open function. */
struct slots slots_param(const struct slots_type *type);
/* The hash of an operation's key, mixed for the index. */
ir_val *slots_mix(const struct slots *s, ir_val *key);
/* What find returns for a slot. */
ir_val *slots_value_pointer(const struct slots *s, ir_val *slot);
bool slots_interleaved(const struct slots_type *type);

/* Whether `key` is a marker, the slot aside that stores it, and whether it is stored. */
ir_val *slots_is_marker(const struct slots *s, ir_val *key);
ir_val *slots_aside(const struct slots *s, ir_val *marker);
ir_val *slots_marker_bit(const struct slots *s, ir_val *marker);
ir_val *slots_holds_marker(const struct slots *s, ir_val *marker);

void slots_define_storage(struct slots_type *type);
void slots_define_operations(struct slots_type *type);
void slots_define_iteration(struct slots_type *type);
void slots_define_scans(struct slots_type *type);
