#include "jit/memory_account.h"

#include "jit/support/embed.h"
#include "jit/tables/table.h"

EMBED(account_functions, "jit/memory_account.inc");

/* A table of nodes pays for malloc's own word and rounding, as the peers do in account_size. */
static ir_val *emit_size(const struct generator *generator, ir_val *bytes)
{
    if (!generator->variant->table->values_stay)
        return bytes;
    return ir_mul(ir_and(ir_add(bytes, 8 + 15), ~UINT64_C(15)), ir_cast(IR_U64, ir_ne(bytes, 0)));
}

/* The body of a function that holds `added` more bytes if `attempt` gives a block. */
static void emit_accounted(ir_val *account, ir_val *added, ir_val *attempt)
{
    ir_module *ir = ir_module_of(added);
    ir_val *limit = ir_at(account, ACCOUNT_LIMIT);
    ir_val *total = ir_let("total", ir_add(ir_at(account, ACCOUNT_HELD), added));
    ir_val *block = ir_let("granted", ir_constant(ir, ir_pointer(ir, IR_VOID), 0));
    IR_IF (ir_either(ir_eq(limit, 0), ir_le(total, limit)))
        ir_set(block, attempt);
    IR_IF (ir_eq(block, 0)) {
        ir_set(ir_at(account, ACCOUNT_REFUSED), total);
        ir_return(ir, 0);
    }
    ir_set(ir_at(account, ACCOUNT_HELD), total);
    IR_IF (ir_gt(total, ir_at(account, ACCOUNT_PEAK)))
        ir_set(ir_at(account, ACCOUNT_PEAK), total);
    ir_return(ir, block);
}

void memory_account_define(struct generator *generator)
{
    ir_module *ir = generator->ir;
    const struct page_source source = pages_define(generator);
    if (generator->kind == BUILD_STANDALONE) {
        generator->allocate = source.allocate;
        generator->resize = source.resize;
        generator->release = source.release;
        return;
    }
    const ir_type *memory = ir_pointer(ir, IR_VOID);
    ir_val *account = ir_global(ir, ACCOUNT_SYMBOL, ir_array(ir, IR_U64, ACCOUNT_ENTRIES));

    generator->allocate = ir_function_new(ir, IR_COLD, memory, "allocate_on_account");
    IR_BODY (generator->allocate) {
        ir_val *bytes = ir_param(ir, "bytes", IR_U64);
        emit_accounted(account, emit_size(generator, bytes), ir_call(source.allocate, bytes));
    }

    generator->resize = ir_function_new(ir, IR_COLD, memory, "resize_on_account");
    IR_BODY (generator->resize) {
        ir_val *block = ir_param(ir, "block", memory);
        ir_val *bytes = ir_param(ir, "bytes", IR_U64);
        ir_val *more = ir_param(ir, "more", IR_U64);
        emit_accounted(account, ir_sub(emit_size(generator, more), emit_size(generator, bytes)),
                       ir_call(source.resize, block, bytes, more));
    }

    generator->release = ir_function_new(ir, IR_COLD, IR_VOID, "release_on_account");
    IR_BODY (generator->release) {
        ir_val *block = ir_param(ir, "block", memory);
        ir_val *bytes = ir_param(ir, "bytes", IR_U64);
        ir_do(ir_call(source.release, block, bytes));
        ir_sub_from(ir_at(account, ACCOUNT_HELD), emit_size(generator, bytes));
    }
}

void memory_account_append_c(GString *unit)
{
    g_string_append_printf(unit,
                           "enum { ACCOUNT_LIMIT = %d, ACCOUNT_HELD = %d, ACCOUNT_PEAK = %d, "
                           "ACCOUNT_REFUSED = %d };\n%s",
                           ACCOUNT_LIMIT, ACCOUNT_HELD, ACCOUNT_PEAK, ACCOUNT_REFUSED,
                           account_functions);
}
