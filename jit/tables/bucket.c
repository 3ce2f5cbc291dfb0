/*
 * Buckets of whole keys, four or eight to one AVX2 comparison. A key whose bucket is full goes to
 * the next one, and each bucket that it passes counts it, as in Folly's F14.
 *
 *   keys     | a b c d | e 0 0 0 | 0 f 0 0 | ...     0 marks an empty slot
 *   overflow |    1    |    0    |    0    | ...     e's home is the first bucket
 *
 * A search ends at a bucket whose count is 0, so there are no tombstones. A count stops at 255 and
 * stays there; erasing a key behind it is then charged like a tombstone, which brings a rebuild.
 * Values of the keys' size follow their bucket's keys, so that a bucket is one cache line.
 */
#include "jit/keys/key.h"
#include "jit/tables/slots/slots.h"

enum { SATURATED = UINT8_MAX };
/* Above this load, enough keys lie past their home to make the next bucket worth fetching. */
static const double CROWDED = 0.7;

static ir_val *match(const struct slots *s, ir_val *bucket, ir_val *key)
{
    return slots_match_key(s, ir_mul(bucket, s->group), key);
}

static ir_val *vacancies(const struct slots *s, ir_val *bucket)
{
    return slots_match_empty(s, ir_mul(bucket, s->group));
}

static ir_val *slot_at(const struct slots *s, ir_val *bucket, ir_val *lane)
{
    return ir_add(ir_mul(bucket, s->group), lane);
}

static void emit_search_bucket(const struct slots *s, ir_val *bucket, ir_val *key)
{
    if (slots_compare_lanes(s)) {
        ir_val *hits = ir_let("hits", match(s, bucket, key));
        IR_IF (ir_ne(hits, 0))
            slots_found(s, slot_at(s, bucket, ir_trailing_zeros(hits)));
        return;
    }
    IR_FOR (s->ir, lane, s->group) {
        ir_val *slot = ir_let("slot", slot_at(s, bucket, lane));
        IR_IF (slots_occupied(s, slot))
            slots_try(s, slot, slots_key(s, slot), key);
    }
}

static void emit_search(const struct slots *s, ir_val *key, ir_val *mixed)
{
    ir_val *home = ir_let("home", slots_home(s, mixed));
    ir_val *bucket = ir_let("bucket", home);
    IR_LOOP (s->ir) {
        slots_count_probe(s);
        emit_search_bucket(s, bucket, key);
        IR_IF (ir_likely(ir_eq(slots_overflow(s, bucket), 0)))
            slots_missing(s, NULL);
        ir_set(bucket, slots_after(s, bucket));
        IR_IF (ir_eq(bucket, home))
            slots_missing(s, NULL);
    }
}

static void emit_claim(const struct slots *s, ir_val *slot, ir_val *mixed)
{
    ir_val *bucket = ir_let("bucket", slots_home(s, mixed));
    IR_LOOP (s->ir) {
        ir_val *vacant = ir_let("vacant", vacancies(s, bucket));
        IR_IF (ir_likely(ir_ne(vacant, 0))) {
            ir_set(slot, slot_at(s, bucket, ir_trailing_zeros(vacant)));
            ir_break(s->ir);
        }
        slots_count_probe(s);
        ir_val *passed = slots_overflow(s, bucket);
        ir_add_to(passed, ir_cast(IR_U8, ir_ne(passed, SATURATED)));
        ir_set(bucket, slots_after(s, bucket));
    }
}

static void emit_note_erasure(const struct slots *s)
{
    if (slots_values_follow_group(s))
        ir_set(slots_field(s, "has_erased"), true);
}

static void emit_vacate(const struct slots *s, ir_val *slot, ir_val *mixed)
{
    ir_val *bucket =
        ir_let("bucket", slots_home(s, mixed ? mixed : slots_remix(s, slots_key(s, slot))));
    ir_val *stuck = ir_let("stuck", ir_constant(s->ir, IR_BOOL, false));
    IR_WHILE (ir_unlikely(ir_ne(bucket, ir_div(slot, s->group)))) {
        IR_IF (ir_eq(slots_overflow(s, bucket), SATURATED))
            ir_set(stuck, true);
        IR_ELSE (s->ir)
            ir_sub_from(slots_overflow(s, bucket), 1);
        ir_set(bucket, slots_after(s, bucket));
    }
    IR_IF (ir_unlikely(stuck))
        slots_add_tombstone(s);
    emit_note_erasure(s);
    slots_clear(s, slot, SLOTS_EMPTY);
}

static ir_val *further_slot(const struct slots *s, ir_val *mixed)
{
    ir_val *home = ir_let("home", slots_home(s, mixed));
    return ir_mul(ir_add(home, ir_cast(IR_U64, ir_ne(slots_overflow(s, home), 0))), s->group);
}

/* The shortcuts settle a key in its home bucket, mostly with no branch on the outcome. */

/* All ones if no key has passed this bucket. */
static ir_val *nothing_passed(const struct slots *s, ir_val *bucket)
{
    return ir_negate(ir_cast(IR_U64, ir_eq(slots_overflow(s, bucket), 0)));
}

static void emit_quick_contains(const struct slots *s, ir_val *key, ir_val *mixed)
{
    ir_val *bucket = ir_let("bucket", slots_home(s, mixed));
    ir_val *hits = ir_let("hits", match(s, bucket, key));
    IR_IF (ir_likely(ir_ne(ir_opaque(ir_or(hits, nothing_passed(s, bucket))), 0))) {
        slots_count_probe(s);
        ir_return(s->ir, ir_cast(IR_U64, ir_ne(hits, 0)));
    }
}

static void emit_update_slot(const struct slots *s, ir_val *bucket, ir_val *choice, ir_val *key,
                             struct map_update update)
{
    ir_val *slot = ir_let("slot", slot_at(s, bucket, ir_rem(choice, s->group)));
    ir_val *number = map_updated(update, slots_value(s, slot));
    slots_set_word(s, slot, slots_word_of(s, key));
    ir_set(slots_value(s, slot), number); /* last: after a byte, the map's fields are read anew */
}

static ir_val *emit_keys_address(const struct slots *s, ir_val *bucket, const ir_type *word)
{
    ir_val *keys =
        ir_cast(ir_pointer(s->ir, IR_VOID), slots_keys_from(s, ir_mul(bucket, s->group)));
    return ir_let("keys", ir_cast(ir_pointer(s->ir, word), keys));
}

/*
 * The whole vector is stored, since a store whose address waits for a cache miss can hold up all
 * later loads, and the misses then no longer overlap. That happens where speculative store bypass
 * is off; docs/performance.md says what it costs.
 */
static void emit_update_values(const struct slots *s, ir_val *keys, ir_val *lane,
                               struct map_update update)
{
    ir_val *values = ir_let("values", ir_address(ir_at(keys, s->group)));
    ir_val *before = ir_let("before", ir_at(values, lane));
    ir_add_in_vector(values, lane, update.total ? update.number : ir_sub(update.number, before));
    map_updated(update, before);
}

static void emit_update_vectors(const struct slots *s, ir_val *bucket, ir_val *choice, ir_val *key,
                                struct map_update update)
{
    const ir_type *word = ir_type_of(update.number);
    ir_val *keys = emit_keys_address(s, bucket, word);
    ir_add_in_vector(keys, ir_xor(choice, s->group), ir_cast(word, slots_word_of(s, key)));
    emit_update_values(s, keys, ir_let("lane", ir_rem(choice, s->group)), update);
}

/* Half the instructions of the path without a branch, so twice the cache misses overlap. */
static void emit_update_hit(const struct slots *s, ir_val *bucket, ir_val *key,
                            struct map_update update)
{
    if (slots_load(s) > CROWDED)
        ir_prefetch(slots_keys_from(s, ir_mul(ir_add(bucket, 1), s->group)));
    ir_val *hits = ir_let("hits", match(s, bucket, key));
    IR_IF (ir_likely(ir_ne(hits, 0))) {
        slots_count_probe(s);
        ir_val *keys = emit_keys_address(s, bucket, ir_type_of(update.number));
        emit_update_values(s, keys, ir_let("lane", ir_trailing_zeros(hits)), update);
        ir_return(s->ir, true);
    }
}

static void emit_quick_update(const struct slots *s, ir_val *key, ir_val *mixed,
                              struct map_update update)
{
    ir_val *bucket = ir_let("bucket", slots_home(s, mixed));
    const bool awaits_line = slots_values_follow_group(s) && !s->is_prefetched;
    if (awaits_line)
        emit_update_hit(s, bucket, key, update);
    ir_val *vacant = ir_let("vacant", vacancies(s, bucket));
    if (awaits_line) {
        ir_comment(s->ir, "Until something is erased, no key has passed a bucket that has room.");
        IR_IF (slots_field(s, "has_erased"))
            ir_set(vacant, ir_and(vacant, nothing_passed(s, bucket)));
    } else {
        ir_set(vacant, ir_and(vacant, nothing_passed(s, bucket)));
    }
    ir_comment(s->ir, "The lowest bit is the key's own slot or, failing that, a vacant one.");
    ir_val *choices = ir_let("choices", ir_add(match(s, bucket, key), ir_shl(vacant, s->group)));
    IR_IF (ir_likely(ir_both(ir_ne(choices, 0), slots_has_room(s)))) {
        slots_count_probe(s);
        ir_val *choice = ir_let("choice", ir_trailing_zeros(choices));
        ir_add_to(slots_field(s, "size"), ir_div(choice, s->group));
        (awaits_line ? emit_update_vectors : emit_update_slot)(s, bucket, choice, key, update);
        ir_return(s->ir, true);
    }
}

static void emit_quick_decrement(const struct slots *s, ir_val *key, ir_val *mixed)
{
    ir_val *bucket = ir_let("bucket", slots_home(s, mixed));
    ir_val *hits = ir_let("hits", match(s, bucket, key));
    IR_IF (ir_likely(ir_ne(hits, 0))) {
        slots_count_probe(s);
        ir_val *slot = ir_let("slot", slot_at(s, bucket, ir_trailing_zeros(hits)));
        ir_val *before = ir_let("before", slots_value(s, slot));
        ir_val *gone = ir_let("gone", ir_opaque(ir_cast(IR_U64, ir_eq(before, 1))));
        slots_set_word(s, slot, ir_and(slots_word_of(s, key), ir_sub(gone, 1)));
        ir_sub_from(slots_field(s, "size"), gone);
        emit_note_erasure(s);
        ir_set(slots_value(s, slot), ir_sub(before, 1));
        ir_leave(s->ir);
    }
}

static enum caveat caveat(const struct variant *variant)
{
    return key_compares_as_lane(variant) ? NO_CAVEAT : CAVEAT_KEYS_COMPARED_SINGLY;
}

static const struct probing probing = {
    .group = GROUP_OF_LANES,
    .markers = 1,
    .has_overflow = true,
    .emit_search = emit_search,
    .emit_claim = emit_claim,
    .emit_vacate = emit_vacate,
    .further_slot = further_slot,
    .emit_quick_contains = emit_quick_contains,
    .emit_quick_update = emit_quick_update,
    .emit_quick_decrement = emit_quick_decrement,
};

const struct table bucket_table = {
    .name = "bucket",
    .summary = "buckets of four or eight whole keys, compared in one AVX2 instruction",
    .default_load = 0.5,
    .define = slots_define,
    .caveat = caveat,
    .probing = &probing,
};
