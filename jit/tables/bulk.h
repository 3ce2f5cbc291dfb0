/*
 * The operations that tuned engines add to those of map.h: counting in one lookup, scanning and
 * prefetching. Where a table supplies none of its own, they are built from its basic ones.
 */
#pragma once

#include "jit/tables/map.h"

enum {
    MAP_SCAN_BATCH = 512,                 /* a scan stops once it has this many keys */
    MAP_SCAN_ROOM = MAP_SCAN_BATCH + 128, /* and may write this many */
    MAP_SCAN_MAX_VALUE = 8,
};

/* Each runs at once and counts as one operation. The values must be numbers. */
/* The key's value as an IR_U64, or 0 if it is absent. In a set, 1 if it is present. */
ir_val *map_peek(struct map map, ir_val *key);
/* Adds 1 to the value, inserting the key if need be. False when out of memory. */
ir_val *map_increment(struct map map, ir_val *key);
/* Takes 1 from the value of a key that is present, and erases the key at 0. */
void map_decrement(struct map map, ir_val *key);

void map_prefetch(struct map map, ir_val *key);
/*
 * Copies the next batch of keys to `out` and gives their number. A batch of fewer than
 * MAP_SCAN_BATCH is the last. The iterator comes from map_begin, and serves this scan alone. Unless
 * `wanted` is 0, bit v of it selects the keys of value v.
 */
ir_val *map_scan(struct map map, ir_val *iterator, ir_val *out, uint32_t wanted);

/* ---- For tables ---- */

/* Defines those of these operations that the table left NULL. */
void map_complete(struct map_type *type);

/* The open scan function's places. `wanted` is NULL in a scan of all keys. */
struct map_scan {
    ir_val *iterator, *out, *wanted, *count;
};
ir_function *map_scan_function(const struct map_type *type, bool by_value);
/* Adds the parameters that follow the map. */
struct map_scan map_scan_params(const struct map_type *type, bool by_value);
/* Adds the key to the batch if its value is wanted. */
void map_scan_offer(struct map_scan scan, ir_val *key, ir_val *value);
/* The body of peek, given what find gave. */
void map_return_peeked(const struct map_type *type, ir_val *found);

/* What put and add do to a value. `total` is a pointer that may be NULL, or is itself NULL in put.
 */
struct map_update {
    ir_val *number, *total;
};
ir_function *map_update_function(const struct map_type *type, bool adds);
/* Adds the parameters that follow the key. */
struct map_update map_update_params(const struct map_type *type, bool adds);
/* The new value, as a variable, given the place of the old one. It also goes to `total`. */
ir_val *map_updated(struct map_update update, ir_val *old);
/* The body of put or add, given what upsert gave. */
void map_return_updated(struct map_update update, ir_val *stored);

void map_define_batches(struct map_type *type);
