/* What the files of this folder share and the tables need not see. */
#pragma once

#include "jit/keys/key.h"
#include "jit/tables/capacity/capacity.h"
#include "jit/tables/slots/slots.h"

/* Where values lie; see layout.c. */
enum arrangement { VALUES_APART, VALUES_IN_ENTRIES, VALUES_AFTER_GROUPS };

struct slots_type {
    struct map_type *map;
    const struct generator *generator;
    const struct probing *probing;
    const struct capacity_policy *policy;
    uint32_t group;
    enum arrangement arrangement;
    ir_function *search;    /* bool (map, key, mixed, uint64_t *slot) */
    ir_function *find_room; /* uint64_t (map, key, mixed): claims a slot for a new key */
};

/* Adds the map as a parameter of the open function. */
struct slots slots_param(const struct slots_type *type);
struct capacity slots_capacity(const struct slots *s);
/* The mixed hash of an operation's key. */
ir_val *slots_mix(const struct slots *s, ir_val *key);
/* Removes the entry in a slot proper. */
void slots_remove(const struct slots *s, ir_val *slot, ir_val *mixed);

/* ---- layout.c ---- */

void slots_define_layout(struct slots_type *type);
bool slots_have_values(const struct slots *s);
/* As bytes, since a program may keep any type of that size in a value. In a set they do nothing. */
void slots_zero_value(const struct slots *s, ir_val *pointer);
void slots_copy_value(const struct slots *s, ir_val *to, const struct slots *source, ir_val *from);
/* What find returns for a slot. */
ir_val *slots_value_pointer(const struct slots *s, ir_val *slot);
/* Where each array starts in an allocation, and where the last one ends. */
struct slots_offsets {
    ir_val *values, *control, *end;
};
struct slots_offsets slots_measure(const struct slots *s, ir_val *groups, ir_val *alignment);
void slots_point_at(const struct slots *s, ir_val *start, struct slots_offsets offsets);
/* Points every array at constant zeros, in which any search fails. */
void slots_point_at_nothing(const struct slots *s);

/* ---- markers.c ---- */

/* A table without markers records nothing of the block. `marker` is the key's number. */
#define IF_MARKER(s, key, marker) \
    for (ir_val * (marker) = slots_open_marker(s, key); (marker); (marker) = ir_close((s)->ir))
ir_val *slots_open_marker(const struct slots *s, ir_val *key);
ir_val *slots_aside(const struct slots *s, ir_val *marker);
ir_val *slots_holds_marker(const struct slots *s, ir_val *marker);
/* Gives the marker's value pointer. Returns 0 from the open function when out of memory. */
ir_val *slots_add_marker(const struct slots *s, ir_val *marker);
void slots_remove_marker(const struct slots *s, ir_val *marker);
/* slots_occupied for 16 slots, as a bit mask, where vectors can tell. */
ir_val *slots_occupied_16(const struct slots *s, ir_val *first);
bool slots_have_occupied_16(const struct slots_type *type);

void slots_define_storage(struct slots_type *type);
void slots_define_operations(struct slots_type *type);
void slots_define_iteration(struct slots_type *type);
void slots_define_scans(struct slots_type *type);
