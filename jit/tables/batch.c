/*
 * Many operations in one call. Each key is hashed, and its home prefetched, some keys before its
 * turn, so that several cache misses are under way at once. Halfway, a table may prefetch where
 * the home leads. Where keys are a struct text, their addresses and lengths come as two arrays.
 */
#include "jit/counters.h"
#include "jit/keys/key.h"
#include "jit/tables/bulk.h"

enum {
    AHEAD = 32,          /* for each half, about as many misses as a core can wait for */
    WORDS_AT_HAND = 128, /* of add_many's record of new keys; a longer one is allocated */
};

struct batch {
    struct map map;
    ir_module *ir;
    ir_val *keys, *lengths, *count;
    ir_val *ahead; /* what prefetch gave for the keys to come; NULL if the table cannot */
};

static struct batch batch_params(const struct map_type *type)
{
    const struct generator *generator = type->generator;
    ir_module *ir = generator->ir;
    struct batch batch = {.map = map_param(type), .ir = ir};
    const bool is_split = variant_stores_texts(generator->variant);
    batch.keys =
        ir_param(ir, "keys", ir_pointer(ir, is_split ? ir_pointer(ir, IR_U8) : generator->key));
    batch.lengths = is_split ? ir_param(ir, "lengths", ir_pointer(ir, IR_U64)) : NULL;
    batch.count = ir_param(ir, "count", IR_U64);
    return batch;
}

static ir_val *key_at(const struct batch *batch, ir_val *index)
{
    if (!batch->lengths)
        return ir_at(batch->keys, index);
    ir_val *text = ir_local(batch->ir, "text", batch->map.type->generator->key);
    ir_set(ir_field(text, "data"), ir_at(batch->keys, index));
    ir_set(ir_field(text, "length"), ir_at(batch->lengths, index));
    return text;
}

static void emit_prefetch(const struct batch *batch, ir_val *place, ir_val *index)
{
    IR_IF (ir_likely(ir_lt(index, batch->count)))
        ir_set(place, ir_call(batch->map.type->prefetch, batch->map.self, key_at(batch, index)));
}

static void emit_head_start(struct batch *batch)
{
    if (!batch->map.type->prefetch)
        return;
    batch->ahead = ir_local(batch->ir, "ahead", ir_array(batch->ir, IR_U64, AHEAD));
    IR_FOR (batch->ir, i, AHEAD) {
        ir_set(ir_at(batch->ahead, i), 0);
        emit_prefetch(batch, ir_at(batch->ahead, i), i);
    }
}

/* Gives what prefetch gave for this key, and starts on a later one. */
static ir_val *emit_turn(const struct batch *batch, ir_val *index)
{
    ir_val *place = ir_at(batch->ahead, ir_rem(index, AHEAD));
    ir_val *word = ir_let("word", place);
    emit_prefetch(batch, place, ir_add(index, AHEAD));
    if (batch->map.type->prefetch_further)
        ir_do(ir_call(batch->map.type->prefetch_further, batch->map.self,
                      ir_at(batch->ahead, ir_rem(ir_add(index, AHEAD / 2), AHEAD))));
    return word;
}

static ir_function *define_find_many(const struct map_type *type)
{
    ir_function *find_many = map_operation(type, IR_VOID, "find_many", "Finds each key.");
    IR_BODY (find_many) {
        struct batch batch = batch_params(type);
        ir_val *found =
            ir_param(batch.ir, "found", ir_pointer(batch.ir, ir_pointer(batch.ir, type->value)));
        emit_head_start(&batch);
        IR_FOR (batch.ir, i, batch.count) {
            ir_val *word = batch.ahead ? emit_turn(&batch, i) : NULL;
            ir_val *value = ir_let("value", ir_call(word ? type->find_prefetched : type->find,
                                                    batch.map.self, key_at(&batch, i), word));
            ir_store(ir_address(ir_at(found, i)), 8, ir_cast(IR_U64, value)); /* as any pointer */
            counters_end_operation(type->generator);
        }
    }
    return find_many;
}

/* Each word of `added` has a bit for each of 64 keys, the last one lowest: whether it was new. */
static ir_function *define_undo(const struct map_type *type)
{
    ir_function *undo = map_function(type, IR_COLD, IR_VOID, "undo_adding", NULL);
    IR_BODY (undo) {
        const struct batch batch = batch_params(type);
        ir_val *amount = ir_param(batch.ir, "amount", type->value);
        ir_val *added = ir_param(batch.ir, "added", ir_pointer(batch.ir, IR_U64));
        IR_WHILE (ir_gt(batch.count, 0)) {
            ir_sub_from(batch.count, 1);
            ir_val *key = key_at(&batch, batch.count);
            ir_val *bits = ir_at(added, ir_div(batch.count, 64));
            ir_val *value = ir_let("value", ir_call(type->find, batch.map.self, key));
            ir_assume(ir_ne(value, 0));
            ir_sub_from(ir_deref(value), amount);
            IR_IF (ir_ne(ir_and(bits, 1), 0))
                ir_do(ir_call(type->erase, batch.map.self, key));
            ir_set(bits, ir_shr(bits, 1));
        }
    }
    return undo;
}

/* Gives how many keys were done before memory ran out. */
static ir_val *emit_add_each(struct batch *batch, struct map_update update, ir_val *added)
{
    const struct map_type *type = batch->map.type;
    ir_val *done = ir_let("done", ir_u64(batch->ir, 0));
    ir_val *bits = ir_let("bits", ir_u64(batch->ir, 0));
    emit_head_start(batch);
    IR_WHILE (ir_lt(done, batch->count)) {
        ir_val *word = batch->ahead ? emit_turn(batch, done) : NULL;
        ir_val *key = key_at(batch, done), *self = batch->map.self;
        ir_val *total = ir_let("total", ir_constant(batch->ir, type->value, 0));
        ir_val *before = ir_let("before", map_size(batch->map));
        IR_IF (ir_unlikely(ir_not(
            word ? ir_call(type->add_prefetched, self, key, word, update.number, ir_address(total))
                 : ir_call(type->add, self, key, update.number, ir_address(total)))))
            ir_break(batch->ir);
        counters_end_operation(type->generator);
        ir_set(bits, ir_add(ir_mul(bits, 2), ir_sub(map_size(batch->map), before)));
        ir_set(ir_at(added, ir_div(done, 64)), bits);
        IR_IF (ir_ne(update.total, 0))
            ir_set(ir_at(update.total, done), total);
        ir_add_to(done, 1);
    }
    return done;
}

/* Making room for every key beforehand would grow a table that repeated keys leave half empty. */
static ir_function *define_add_many(const struct map_type *type)
{
    const struct generator *generator = type->generator;
    ir_module *ir = generator->ir;
    ir_function *undo = define_undo(type);
    ir_function *add_many = map_operation(
        type, IR_BOOL, "add_many", "Adds to each key's value. Out of memory, it undoes all.");
    IR_BODY (add_many) {
        struct batch batch = batch_params(type);
        const struct map_update update = map_update_params(type, true);
        ir_val *at_hand = ir_local(ir, "at_hand", ir_array(ir, IR_U64, WORDS_AT_HAND));
        ir_val *added = ir_let("added", ir_address(ir_at(at_hand, 0)));
        ir_val *is_long = ir_gt(batch.count, 64 * WORDS_AT_HAND);
        ir_val *bytes = ir_add(ir_div(batch.count, 8), 8);
        IR_IF (is_long)
            ir_set(added, ir_call(generator->allocate, bytes));
        IR_IF (ir_eq(added, 0))
            ir_return(ir, false);

        ir_val *done = emit_add_each(&batch, update, added);
        ir_val *self = batch.map.self;
        IR_IF (ir_unlikely(ir_both(ir_gt(done, 0), ir_lt(done, batch.count))))
            ir_do(KEY_BATCH_CALL(undo, self, batch, done, update.number, added));
        IR_IF (is_long)
            ir_do(ir_call(generator->release, added, bytes));
        ir_return(ir, ir_eq(done, batch.count));
    }
    return add_many;
}

void map_define_batches(struct map_type *type)
{
    type->find_many = define_find_many(type);
    if (map_has_numbers(type))
        type->add_many = define_add_many(type);
}
