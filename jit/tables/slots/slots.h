/*
 * What the built-in tables share: a power-of-two array of slots in one allocation, its growth and
 * its iteration. A table adds only how it probes, in a struct probing, with the words below.
 *
 *   sets and byte values   | keys ...                 | values ... | control bytes ... |
 *   word values            | key value key value ...               | control bytes ... |
 *
 * Zeroed memory is an empty table, and the value of a vacant slot stays 0.
 * Key words that a table uses as markers are stored aside, in slots past the last one.
 * Only the number of entries makes a table grow, so a poor hash costs time and never memory.
 */
#pragma once

#include "jit/tables/bulk.h"
#include "jit/tables/table.h"

enum { SLOTS_EMPTY = 0 };

/* A map inside a function that is being generated. */
struct slots {
    const struct slots_type *type;
    ir_module *ir;
    ir_val *self;
    ir_val *result;  /* in a search: the slot that it ends on */
    bool key_is_new; /* in a search: no stored key can match */
};

enum control_bytes { CONTROL_NONE, CONTROL_PER_SLOT, CONTROL_PER_GROUP };

/* Returns from the operation if it can settle it. Used only where keys compare as words. */
typedef void slots_shortcut(const struct slots *s, ir_val *key, ir_val *mixed);

/* In the emitters, `mixed` is the key's hash after index_mix. */
struct probing {
    uint32_t group;         /* the slots that one probe examines */
    uint32_t adjacent_keys; /* the keys that must lie together before their word values */
    uint32_t markers;       /* key words below this are never stored in a slot proper */
    enum control_bytes control;
    bool claims_where_search_ends;

    /* Ends every path with slots_found or slots_missing. */
    void (*emit_search)(const struct slots *s, ir_val *key, ir_val *mixed);
    /* Optional: makes room for a new key and leaves its place in the variable `slot`. */
    void (*emit_claim)(const struct slots *s, ir_val *slot, ir_val *mixed);
    void (*emit_vacate)(const struct slots *s, ir_val *slot, ir_val *mixed);
    ir_val *(*occupied)(const struct slots *s, ir_val *slot);
    /* The same for 16 slots, as a bit mask. Never used with word values. */
    ir_val *(*occupied_16)(const struct slots *s, ir_val *first);
    /* Optional, for the operations of bulk.h. */
    slots_shortcut *emit_quick_contains, *emit_quick_increment, *emit_quick_decrement;
};

void slots_define(struct map_type *map);

/* Places. */
ir_val *slots_field(const struct slots *s, const char *name);
ir_val *slots_key(const struct slots *s, ir_val *slot);
ir_val *slots_value(const struct slots *s, ir_val *slot);
ir_val *slots_control(const struct slots *s, ir_val *index);

/* The group where a probe sequence starts, and a group number brought back into range. */
ir_val *slots_home(const struct slots *s, ir_val *mixed);
ir_val *slots_wrap(const struct slots *s, ir_val *group);
/* The home of a key that is already stored. */
ir_val *slots_home_of(const struct slots *s, ir_val *stored);
ir_val *slots_spare_bits(const struct slots *s, ir_val *mixed);

/* Bit masks: which of 16 control bytes, or of 4 adjacent keys, equal this one. */
ir_val *slots_match_control(const struct slots *s, ir_val *first, uint8_t byte);
ir_val *slots_match_keys(const struct slots *s, ir_val *first, ir_val *word);
/* Whether equal keys are equal words, so that slots_match_keys can stand in for slots_try. */
bool slots_compare_words(const struct slots *s);

void slots_count_probe(const struct slots *s);
/* Ends a search with success if the stored key equals `key`. */
void slots_try(const struct slots *s, ir_val *slot, ir_val *stored, ir_val *key);
void slots_found(const struct slots *s, ir_val *slot);
/* `slot` is where the key would go, or NULL unless claims_where_search_ends. */
void slots_missing(const struct slots *s, ir_val *slot);

void slots_move(const struct slots *s, ir_val *to, ir_val *from);
/* Leaves `marker` as the slot's key and 0 as its value. */
void slots_clear(const struct slots *s, ir_val *slot, uint64_t marker);
/* A tombstone takes up room until it is reused or the table is rebuilt. */
void slots_add_tombstone(const struct slots *s);
void slots_reuse_tombstone(const struct slots *s, ir_val *if_so);
ir_val *slots_has_room(const struct slots *s);
/* The `occupied` and `occupied_16` of tables with markers. */
ir_val *slots_holds_key(const struct slots *s, ir_val *slot);
ir_val *slots_hold_keys(const struct slots *s, ir_val *first);
