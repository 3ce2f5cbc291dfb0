/* Times the division and its rewritten form on the operands that the profile saw. */
#include <math.h>

#include "jit/division/division.h"
#include "jit/library.h"
#include "jit/support/random.h"
#include "lab/remedies/reciprocal/reciprocal.h"
#include "lab/remedies/rewriting/kernel.h"

enum {
    ORDER_LENGTH = 1 << 10, /* it fits the first cache */
    DIVISIONS = 1 << 19,
    /* A sample of operands does not show how often the divisor changes. With so few, it is moot. */
    MOST_DIVISORS = 32,
};

/* A prediction is shown only if what is possible lies so close to it, in parts of the whole run. */
static const double WIDEST_DOUBT = 0.05;

struct divisions {
    struct operands order[ORDER_LENGTH]; /* first, since the kernel reads it as words */
    const ir_type *type;
    enum ir_operator op;
    uint32_t usual;
    bool are_chained; /* each waits for the one before */
};

static void emit(ir_module *ir, bool is_remedied, const void *data)
{
    const struct divisions *divisions = data;
    const ir_type *type = divisions->type;
    ir_function *divide = division_define(ir, divisions->op, type, division_plain_memory(ir));
    IR_BODY (ir_function_new(ir, IR_EXPORTED, IR_U64, RUN_SYMBOL)) {
        ir_val *words = ir_param(ir, "words", ir_pointer(ir, IR_U64));
        ir_val *count = ir_param(ir, "count", IR_U64);
        ir_val *zero = ir_let("zero", ir_opaque(ir_u64(ir, 0)));
        ir_val *result = ir_let("result", zero), *sum = ir_let("sum", zero);
        IR_FOR (ir, i, count) {
            ir_val *at = ir_let("at", ir_mul(ir_and(i, ORDER_LENGTH - 1), 2));
            ir_val *delay = divisions->are_chained ? ir_and(result, zero) : ir_u64(ir, 0);
            ir_val *dividend = ir_let("dividend", ir_cast(type, ir_add(ir_at(words, at), delay)));
            ir_val *divisor = ir_let("divisor", ir_cast(type, ir_at(words, ir_add(at, 1))));
            ir_val *usual = ir_constant(ir, type, divisions->usual);
            ir_set(result, ir_cast(IR_U64, is_remedied ? ir_call(divide, dividend, divisor, usual)
                                                       : ir_binary(divisions->op, dividend,
                                                                   IR_OPERAND(divisor))));
            ir_add_to(sum, result);
        }
        ir_return(ir, sum);
    }
}

/* The operands are extended to 64 bits, so one width serves. */
static uint64_t expected(struct operands operands, enum ir_operator op, bool is_signed)
{
    const uint64_t quotient =
        is_signed ? (uint64_t)((int64_t)operands.dividend / (int64_t)operands.divisor)
                  : operands.dividend / operands.divisor;
    return op == IR_DIV ? quotient : operands.dividend - quotient * operands.divisor;
}

/* Without those that could trap. */
static GArray *usable_operands(const struct hotspot *hotspot)
{
    GArray *usable = g_array_new(false, false, sizeof(struct operands));
    for (guint i = 0; i < hotspot->operands->len; i++) {
        const struct operands seen = g_array_index(hotspot->operands, struct operands, i);
        if (seen.divisor != 0 && seen.divisor != UINT64_MAX)
            g_array_append_val(usable, seen);
    }
    return usable;
}

static guint count_divisors(const GArray *operands)
{
    g_autoptr(GHashTable) divisors = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (guint i = 0; i < operands->len; i++)
        g_hash_table_add(divisors, &g_array_index(operands, struct operands, i).divisor);
    return g_hash_table_size(divisors);
}

/* Where the source was not read, it is taken for the remainder, which is the slower of the two. */
static enum ir_operator operator_of(const struct rewrite *rewrite)
{
    const struct wrap *wrap = rewrite->wraps->len ? rewrite->wraps->pdata[0] : NULL;
    return wrap && rewrite->text[text_skip_blanks(rewrite->text, wrap->middle.begin)] == '/'
               ? IR_DIV
               : IR_REM;
}

static double time_kernel(const struct remedy *remedy, const struct rewrite *rewrite,
                          const GArray *operands, bool are_chained, const struct survey *survey,
                          struct experiment *experiment)
{
    const struct hotspot *hotspot = rewrite->hotspot;
    const ir_type *const types[][2] = {{IR_U32, IR_I32}, {IR_U64, IR_I64}};
    struct divisions divisions = {.type = types[hotspot->width > 32][hotspot->is_signed],
                                  .op = operator_of(rewrite),
                                  .usual = reciprocal_usual_divisor(hotspot),
                                  .are_chained = are_chained};
    g_autofree char *title = text_new("divisions with the operands of %s", rewrite->site);
    struct kernel kernel = {"division", title, emit, &divisions, DIVISIONS};
    g_autoptr(GRand) random = seeded_random(survey->project->workspace->seed, "operands");
    for (struct operands *each = divisions.order; each < divisions.order + ORDER_LENGTH; each++) {
        *each = g_array_index(operands, struct operands, random_below(random, operands->len));
        kernel.digest +=
            expected(*each, divisions.op, hotspot->is_signed) * (DIVISIONS / ORDER_LENGTH);
    }
    return kernel_ratio(&kernel, remedy->name, survey, experiment);
}

/*
 * A program may wait for each result, or overlap its divisions, and no sample shows which. So the
 * worse of both kernels gives the least gain. They set no upper limit: a program can save the whole
 * share even where the kernels gain nothing.
 */
struct prediction reciprocal_predict(const struct remedy *remedy, const struct rewrite *rewrite,
                                     const struct survey *survey, struct experiment *experiment)
{
    const struct time_share share = rewrite->hotspot->share;
    const struct prediction unknown = {NAN, 1 - share.high, INFINITY};
    g_autoptr(GArray) operands = usable_operands(rewrite->hotspot);
    if (operands->len == 0 || count_divisors(operands) > MOST_DIVISORS)
        return unknown;
    g_autoptr(Run) unreported = run_new();
    const double chained = time_kernel(remedy, rewrite, operands, true, survey, experiment);
    const double overlapped =
        time_kernel(remedy, rewrite, operands, false, survey, run_add_experiment(unreported));
    if (isnan(chained) || isnan(overlapped))
        return unknown;
    const double least = share.low * (1 - MAX(chained, overlapped)), most = share.high;
    return (struct prediction){1 - (least + most) / 2, 1 - most,
                               (most - least) / 2 <= WIDEST_DOUBT ? 1 - least : INFINITY};
}
