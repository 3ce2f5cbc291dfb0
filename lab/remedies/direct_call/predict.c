/* Times a call through a pointer against a tested and inlined one, of a function that is tiny. */
#include <math.h>

#include "jit/library.h"
#include "lab/remedies/direct_call/direct_call.h"
#include "lab/remedies/rewriting/kernel.h"

enum { CALLS = 1 << 21 };

static ir_function *define_target(ir_module *ir, enum ir_linkage linkage, const char *name)
{
    ir_function *target = ir_function_new(ir, linkage, IR_U64, name);
    IR_BODY (target) {
        ir_val *word = ir_param(ir, "word", IR_U64);
        ir_return(ir, ir_xor(word, ir_shr(word, 7)));
    }
    return target;
}

static uint64_t expected_sum(void)
{
    uint64_t sum = 0;
    for (uint64_t word = 0; word < CALLS; word++)
        sum += word ^ word >> 7;
    return sum;
}

static void emit(ir_module *ir, bool is_remedied, const void *data G_GNUC_UNUSED)
{
    ir_function *by_pointer = define_target(ir, IR_INDIRECT, "by_pointer"),
                *inlined = define_target(ir, IR_INLINE, "inlined");
    IR_BODY (ir_function_new(ir, IR_EXPORTED, IR_U64, RUN_SYMBOL)) {
        ir_param(ir, "data", ir_pointer(ir, IR_VOID));
        ir_val *count = ir_param(ir, "count", IR_U64);
        ir_val *sum = ir_let("sum", ir_u64(ir, 0));
        IR_FOR (ir, i, count) {
            /* The barrier stands for the pointer, which is tested at every call. */
            IR_IF (is_remedied ? ir_likely(ir_ne(ir_barrier(count), 0))
                               : ir_constant(ir, IR_BOOL, false))
                ir_add_to(sum, ir_call(inlined, i));
            IR_ELSE (ir)
                ir_add_to(sum, ir_call(by_pointer, i));
        }
        ir_return(ir, sum);
    }
}

/*
 * What inlining gains lies in the code around the call, which no kernel has. So the estimate only
 * ranks the proposal, and the interval is too wide for it to be shown.
 */
struct prediction direct_call_predict(const struct remedy *remedy, const struct rewrite *rewrite,
                                      const struct survey *survey, struct experiment *experiment)
{
    const struct hotspot *hotspot = rewrite->hotspot;
    const struct kernel kernel = {"call",        "calls of a tiny function", emit, NULL, CALLS,
                                  expected_sum()};
    const double ratio = kernel_ratio(&kernel, remedy->name, survey, experiment);
    const double share = hotspot->share.estimate * direct_call_target(hotspot)->frequency;
    return (struct prediction){1 - share * (1 - ratio), 1 - hotspot->share.high, INFINITY};
}
