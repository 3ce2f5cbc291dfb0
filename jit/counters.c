#include "jit/counters.h"

uint64_t counters_bin_limit(uint32_t bin)
{
    return bin <= PROBE_EXACT_BINS ? bin : (uint64_t)PROBE_EXACT_BINS << (bin - PROBE_EXACT_BINS);
}

void counters_add(const struct generator *generator, enum counter counter, uint64_t amount)
{
    if (generator->counters)
        ir_add_to(ir_at(generator->counters, counter), amount);
}

static void emit_budget_check(ir_module *ir, ir_val *counters)
{
    ir_function *escape =
        ir_import(ir, "setjmp.h", IR_VOID, "longjmp", ir_pointer(ir, IR_VOID), IR_I32, NULL);
    ir_val *spent =
        ir_add(ir_at(counters, COUNTER_PROBES), ir_at(counters, COUNTER_REBUILD_PROBES));
    ir_val *earned =
        ir_mul(ir_at(counters, COUNTER_OPERATIONS), ir_at(counters, COUNTER_BUDGET_PER_OPERATION));
    ir_val *target = ir_at(counters, COUNTER_ESCAPE);
    IR_IF (ir_both(ir_gt(spent, ir_add(ir_at(counters, COUNTER_BUDGET), earned)), ir_ne(target, 0)))
        ir_do(
            ir_call(escape, ir_cast(ir_pointer(ir, IR_VOID), target), ir_constant(ir, IR_I32, 1)));
}

static ir_function *define_end_operation(ir_module *ir, ir_val *counters)
{
    ir_function *function = ir_function_new(ir, IR_COLD, IR_VOID, "end_operation");
    IR_BODY (function) {
        ir_val *binned = ir_at(counters, COUNTER_PROBES_BINNED);
        ir_val *probes = ir_let("probes", ir_sub(ir_at(counters, COUNTER_PROBES), binned));
        ir_add_to(binned, probes);
        ir_val *bin = ir_let("bin", probes);
        IR_IF (ir_gt(probes, PROBE_EXACT_BINS)) {
            ir_set(bin, PROBE_EXACT_BINS);
            ir_val *limit = ir_let("limit", bin);
            IR_WHILE (ir_lt(limit, probes)) {
                ir_add_to(limit, limit);
                ir_add_to(bin, 1);
            }
        }
        ir_add_to(ir_at(counters, ir_add(bin, COUNTER_PROBE_BINS)), 1);
        ir_add_to(ir_at(counters, COUNTER_OPERATIONS), 1);
        emit_budget_check(ir, counters);
    }
    return function;
}

void counters_define(struct generator *generator)
{
    ir_module *ir = generator->ir;
    if (generator->kind != BUILD_COUNTING)
        return;
    generator->counters = ir_global(ir, COUNTERS_SYMBOL, ir_array(ir, IR_U64, COUNTER_COUNT));
    generator->end_operation = define_end_operation(ir, generator->counters);
}

void counters_finish(const struct generator *generator)
{
    ir_val *counters = generator->counters;
    if (counters)
        ir_count_executed(generator->ir, (struct ir_counts){ir_at(counters, COUNTER_CALLS),
                                                            ir_at(counters, COUNTER_POINTER_CALLS),
                                                            ir_at(counters, COUNTER_DIVISIONS)});
}

void counters_end_operation(const struct generator *generator)
{
    if (generator->counters)
        ir_do(ir_call(generator->end_operation, NULL));
}

ir_val *counters_begin_move(const struct generator *generator)
{
    return generator->counters ? ir_let("begun", ir_at(generator->counters, COUNTER_PROBES)) : NULL;
}

void counters_end_move(const struct generator *generator, ir_val *begun, uint64_t bytes)
{
    ir_val *counters = generator->counters;
    if (!counters)
        return;
    ir_add_to(ir_at(counters, COUNTER_REBUILD_PROBES),
              ir_sub(ir_at(counters, COUNTER_PROBES), begun));
    ir_set(ir_at(counters, COUNTER_PROBES), begun);
    ir_add_to(ir_at(counters, COUNTER_BYTES_MOVED), bytes);
    emit_budget_check(generator->ir, counters);
}
