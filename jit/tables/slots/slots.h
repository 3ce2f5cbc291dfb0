/*
 * What the open-addressing tables share: an array of slots in one allocation, its growth and its
 * iteration. A table adds only how it probes, in a struct probing, with the words below.
 *
 * Only the number of entries makes a table grow, so a poor hash costs time and never memory.
 * Keys that a table uses as markers are stored aside, in slots past the last one.
 */
#pragma once

#include "jit/tables/bulk.h"
#include "jit/tables/table.h"

enum { SLOTS_EMPTY = 0 }; /* as a marker and as a control byte, so zeroed arrays are empty */

/* A map inside a function that is being generated. */
struct slots {
    const struct slots_type *type;
    ir_module *ir;
    ir_val *self;
    uint32_t group;     /* the slots that one probe examines */
    ir_val *result;     /* in a search: the slot that it ends on */
    bool is_prefetched; /* the key's home, so no cache miss is expected */

    /* While a table grows in place; see in_place.c. */
    ir_val *unmoved;
    const struct carried *evicted;
};

/* As a group: the keys that fill a vector, which then lie side by side. */
enum { GROUP_OF_LANES = 0 };

/* Returns from the operation if it can settle it. Used only where slots_compare_lanes. */
typedef void slots_shortcut(const struct slots *s, ir_val *key, ir_val *mixed);

/* In the emitters, `mixed` is the key's hash, mixed for the capacity policy. */
struct probing {
    uint32_t group;
    uint32_t markers;  /* keys below this are never stored in a slot proper */
    bool has_control;  /* a byte for each slot */
    bool has_overflow; /* a byte for each group */
    bool claims_where_search_ends;

    /* Ends every path with slots_found or slots_missing. A NULL key matches none. */
    void (*emit_search)(const struct slots *s, ir_val *key, ir_val *mixed);
    /* Optional: makes room for a new key and leaves its place in the variable `slot`. */
    void (*emit_claim)(const struct slots *s, ir_val *slot, ir_val *mixed);
    /* Optional, in a rebuild: claims a slot of the home group that is known to be vacant. */
    void (*emit_settle)(const struct slots *s, ir_val *slot, ir_val *mixed);
    /* `mixed` is NULL where the key has not been hashed. */
    void (*emit_vacate)(const struct slots *s, ir_val *slot, ir_val *mixed);
    /* Only where erasing shifts entries back: how far the slot's entry lies from its home. */
    ir_val *(*displacement)(const struct slots *s, ir_val *slot);
    /* Unless markers say it: whether a slot is in use, and the same for 16 as a bit mask. */
    ir_val *(*occupied)(const struct slots *s, ir_val *slot);
    ir_val *(*occupied_16)(const struct slots *s, ir_val *first);
    /* Optional: the slot beyond the home's first cache line that a search most likely needs. */
    ir_val *(*further_slot)(const struct slots *s, ir_val *mixed);
    /* Optional, for the operations of bulk.h. With these, a vacant slot's number stays 0. */
    slots_shortcut *emit_quick_contains, *emit_quick_decrement;
    void (*emit_quick_update)(const struct slots *s, ir_val *key, ir_val *mixed,
                              struct map_update update);
};

void slots_define(struct map_type *map);

/* Places. */
ir_val *slots_field(const struct slots *s, const char *name);
ir_val *slots_key(const struct slots *s, ir_val *slot);
ir_val *slots_value(const struct slots *s, ir_val *slot);
ir_val *slots_control(const struct slots *s, ir_val *slot);
ir_val *slots_overflow(const struct slots *s, ir_val *group);
/* A slot's key, to be read several times: loaded once if it fits a register. */
ir_val *slots_look(const struct slots *s, ir_val *slot);

/* The mixed hash of a key that is already stored. */
ir_val *slots_remix(const struct slots *s, ir_val *stored);
/* Groups, by the capacity policy: where probing starts, the one after, and the one before. */
ir_val *slots_home(const struct slots *s, ir_val *mixed);
ir_val *slots_after(const struct slots *s, ir_val *group);
ir_val *slots_before(const struct slots *s, ir_val *group);
ir_val *slots_distance(const struct slots *s, ir_val *from, ir_val *to);
void slots_jump(const struct slots *s, ir_val *group, ir_val *step);
ir_val *slots_spare_bits(const struct slots *s, ir_val *mixed);

ir_val *slots_occupied(const struct slots *s, ir_val *slot);
/* Whether a slot, whose key is `seen`, is marked by one of the first `markers`. */
ir_val *slots_is_vacant(const struct slots *s, ir_val *slot, ir_val *seen, uint32_t markers);
/* Bit masks: which of 16 control bytes equal this one; which of a group of lanes are empty. */
ir_val *slots_match_control(const struct slots *s, ir_val *first, uint8_t byte);
ir_val *slots_match_empty(const struct slots *s, ir_val *first);
/* Whether slots_match_key, the mask of lanes that hold a key, can stand in for slots_try. */
bool slots_compare_lanes(const struct slots *s);
ir_val *slots_match_key(const struct slots *s, ir_val *first, ir_val *key);
/* Such a key as an IR_U64, and back. */
ir_val *slots_word_of(const struct slots *s, ir_val *key);
void slots_set_word(const struct slots *s, ir_val *slot, ir_val *word);
/* Whether a group is two vectors, of keys and then of values. */
bool slots_values_follow_group(const struct slots *s);
/* The address of the key in `first`, a multiple of the keys in a vector. */
ir_val *slots_keys_from(const struct slots *s, ir_val *first);

void slots_count_probe(const struct slots *s);
/* Ends a search with success if the stored key equals `key`. */
void slots_try(const struct slots *s, ir_val *slot, ir_val *stored, ir_val *key);
void slots_found(const struct slots *s, ir_val *slot);
/* `slot` is where the key would go, or NULL unless claims_where_search_ends. */
void slots_missing(const struct slots *s, ir_val *slot);

/* A claim must say so before it moves an entry into a slot that it took for vacant. */
void slots_take(const struct slots *s, ir_val *slot);
void slots_move(const struct slots *s, ir_val *to, ir_val *from);
/* Follows an entry's removal. A table with markers gets `marker` as the slot's key. */
void slots_clear(const struct slots *s, ir_val *slot, uint64_t marker);
/* A tombstone takes up room until it is reused or the table is rebuilt. */
void slots_add_tombstone(const struct slots *s);
void slots_reuse_tombstone(const struct slots *s, ir_val *if_so);
ir_val *slots_has_room(const struct slots *s);
double slots_load(const struct slots *s);
