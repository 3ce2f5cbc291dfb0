#include "jit/memory_account.h"

static void emit_accounted_allocation(ir_function *c_calloc, ir_val *account, ir_val *bytes)
{
    ir_module *ir = ir_module_of(bytes);
    ir_val *limit = ir_at(account, ACCOUNT_LIMIT);
    ir_val *total = ir_let("total", ir_add(ir_at(account, ACCOUNT_HELD), bytes));
    ir_val *block = ir_let("block", ir_constant(ir, ir_pointer(ir, IR_VOID), 0));
    IR_IF (ir_either(ir_eq(limit, 0), ir_le(total, limit)))
        ir_set(block, ir_call(c_calloc, ir_u64(ir, 1), bytes));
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
    const ir_type *memory = ir_pointer(ir, IR_VOID);
    ir_function *c_calloc = ir_import(ir, "stdlib.h", memory, "calloc", IR_U64, IR_U64, NULL);
    ir_function *c_free = ir_import(ir, "stdlib.h", IR_VOID, "free", memory, NULL);
    ir_val *account = generator->kind == BUILD_STANDALONE
                          ? NULL
                          : ir_global(ir, ACCOUNT_SYMBOL, ir_array(ir, IR_U64, ACCOUNT_ENTRIES));

    generator->allocate = ir_function_new(ir, IR_COLD, memory, "allocate");
    ir_describe(generator->allocate, "Zeroed memory, or NULL.");
    IR_BODY (generator->allocate) {
        ir_val *bytes = ir_param(ir, "bytes", IR_U64);
        if (account)
            emit_accounted_allocation(c_calloc, account, bytes);
        else
            ir_return(ir, ir_call(c_calloc, ir_u64(ir, 1), bytes));
    }

    generator->release = ir_function_new(ir, IR_COLD, IR_VOID, "release");
    IR_BODY (generator->release) {
        ir_do(ir_call(c_free, ir_param(ir, "block", memory)));
        ir_val *bytes = ir_param(ir, "bytes", IR_U64);
        if (account)
            ir_sub_from(ir_at(account, ACCOUNT_HELD), bytes);
    }
}
