/*
 * Texts are cut from chunks in multiples of eight bytes, and a piece that is given back waits on
 * the list for its size. A long text is a chunk of its own, which is freed at once.
 */
#include "jit/keys/key.h"

enum { GRAIN = 8, SIZES = 32, LONG_TEXT = GRAIN * SIZES, LEAST_CHUNK = 256, MOST_CHUNK = 1 << 16 };

struct parts {
    const struct generator *generator;
    ir_module *ir;
    const ir_type *pool, *chunk, *bytes; /* pointers */
};

static ir_val *pool_param(const struct parts *parts)
{
    return ir_deref(ir_param(parts->ir, "owner", ir_pointer(parts->ir, parts->pool)));
}

static void emit_free_chunk(const struct parts *parts, ir_val *chunk)
{
    ir_do(ir_call(parts->generator->release, chunk, ir_field(chunk, "bytes")));
}

/* Gives the new chunk's room, or returns NULL from the open function. */
static ir_val *emit_add_chunk(const struct parts *parts, ir_val *pool, ir_val *room,
                              const ir_type *header)
{
    ir_module *ir = parts->ir;
    ir_val *bytes = ir_let("bytes", ir_add(room, ir_sizeof(ir, header)));
    ir_val *chunk = ir_let("chunk", ir_cast(parts->chunk, ir_call(parts->generator->resize,
                                                                  ir_constant(ir, parts->bytes, 0),
                                                                  ir_u64(ir, 0), bytes)));
    IR_IF (ir_eq(chunk, 0))
        ir_return(ir, 0);
    ir_val *newest = ir_field(pool, "chunks");
    ir_set(ir_field(chunk, "bytes"), bytes);
    ir_set(ir_field(chunk, "older"), newest);
    ir_set(ir_field(chunk, "link"), ir_address(newest));
    IR_IF (ir_ne(newest, 0))
        ir_set(ir_field(newest, "link"), ir_address(ir_field(chunk, "older")));
    ir_set(newest, chunk);
    return ir_cast(parts->bytes, ir_address(ir_at(chunk, 1)));
}

static ir_function *define_take(const struct parts *parts, const ir_type *layout,
                                const ir_type *header)
{
    ir_module *ir = parts->ir;
    ir_function *take = ir_function_new(ir, IR_COLD, parts->bytes, "text_take");
    ir_describe(take, "Room for a text and a zero byte, or NULL.");
    IR_BODY (take) {
        ir_val *owner = pool_param(parts);
        ir_val *length = ir_param(ir, "length", IR_U64);
        IR_IF (ir_unlikely(ir_eq(owner, 0)))
            ir_set(owner, generator_new_object(parts->generator, layout));
        ir_val *pool = ir_let("pool", owner);
        IR_IF (ir_unlikely(ir_eq(pool, 0)))
            ir_return(ir, 0);
        IR_IF (ir_unlikely(ir_ge(length, LONG_TEXT)))
            ir_return(ir, emit_add_chunk(parts, pool, ir_add(length, 1), header));

        ir_val *spare = ir_at(ir_field(pool, "spares"), ir_div(length, GRAIN));
        ir_val *piece = ir_let("piece", spare);
        IR_IF (ir_ne(piece, 0)) {
            ir_copy_bytes(ir_address(spare), piece, ir_sizeof(ir, parts->bytes));
            ir_return(ir, piece);
        }
        ir_val *size = ir_let("size", ir_add(ir_or(length, GRAIN - 1), 1));
        ir_val *uncut = ir_field(pool, "uncut"), *left = ir_field(pool, "left");
        IR_IF (ir_unlikely(ir_lt(left, size))) {
            ir_val *room = ir_let("room", ir_add(ir_field(pool, "growth"), LEAST_CHUNK));
            ir_set(uncut, emit_add_chunk(parts, pool, room, header));
            ir_set(left, room);
            IR_IF (ir_lt(room, MOST_CHUNK))
                ir_add_to(ir_field(pool, "growth"), room);
        }
        ir_set(piece, uncut);
        ir_set(uncut, ir_bytes_at(piece, size));
        ir_sub_from(left, size);
        ir_return(ir, piece);
    }
    return take;
}

static ir_function *define_give_back(const struct parts *parts, const ir_type *header)
{
    ir_module *ir = parts->ir;
    ir_function *give_back = ir_function_new(ir, IR_INLINE, IR_VOID, "text_give_back");
    IR_BODY (give_back) {
        ir_val *pool = pool_param(parts);
        ir_val *piece = ir_param(ir, "piece", parts->bytes);
        ir_val *length = ir_param(ir, "length", IR_U64);
        IR_IF (ir_likely(ir_lt(length, LONG_TEXT))) {
            ir_val *spare = ir_at(ir_field(pool, "spares"), ir_div(length, GRAIN));
            ir_copy_bytes(piece, ir_address(spare), ir_sizeof(ir, parts->bytes));
            ir_set(spare, piece);
            ir_leave(ir);
        }
        ir_val *chunk = ir_let(
            "chunk", ir_cast(parts->chunk, ir_sub(ir_cast(IR_U64, piece), ir_sizeof(ir, header))));
        ir_val *older = ir_field(chunk, "older"), *link = ir_field(chunk, "link");
        ir_set(ir_deref(link), older);
        IR_IF (ir_ne(older, 0))
            ir_set(ir_field(older, "link"), link);
        emit_free_chunk(parts, chunk);
    }
    return give_back;
}

static ir_function *define_free_all(const struct parts *parts, const ir_type *layout)
{
    ir_function *free_all = ir_function_new(parts->ir, IR_COLD, IR_VOID, "text_free_all");
    IR_BODY (free_all) {
        ir_val *pool = pool_param(parts);
        IR_IF (ir_eq(pool, 0))
            ir_leave(parts->ir);
        ir_val *newest = ir_field(pool, "chunks");
        IR_WHILE (ir_ne(newest, 0)) {
            ir_val *chunk = ir_let("chunk", newest);
            ir_set(newest, ir_field(chunk, "older"));
            emit_free_chunk(parts, chunk);
        }
        generator_free_object(parts->generator, pool, layout);
        ir_set(pool, 0);
    }
    return free_all;
}

const struct text_pool *text_pool_define(const struct generator *generator)
{
    ir_module *ir = generator->ir;
    ir_type *header = ir_struct(ir, "text_chunk"), *layout = ir_struct(ir, "text_pool");
    const struct parts parts = {generator, ir, ir_pointer(ir, layout), ir_pointer(ir, header),
                                ir_pointer(ir, IR_U8)};
    ir_add_field(header, "older", parts.chunk, NULL);
    ir_add_field(header, "link", ir_pointer(ir, parts.chunk), "what points to this chunk");
    ir_add_field(header, "bytes", IR_U64, NULL);
    ir_add_field(layout, "uncut", parts.bytes, "the rest of the chunk in use");
    ir_add_field(layout, "left", IR_U64, "its size");
    ir_add_field(layout, "growth", IR_U64, "what the next chunk has over the first");
    ir_add_field(layout, "chunks", parts.chunk, NULL);
    ir_add_field(layout, "spares", ir_array(ir, parts.bytes, SIZES),
                 "by size; each holds the next");

    struct text_pool *pool = ir_allocate(ir, sizeof *pool);
    *pool = (struct text_pool){layout, define_take(&parts, layout, header),
                               define_give_back(&parts, header), define_free_all(&parts, layout)};
    return pool;
}
