#include "lab/studies/pitfalls/careless.h"

#include "jit/hashes/hash.h"

typedef uint64_t run_function(uint64_t count);

static uint64_t constant_key(void)
{
    return cell_at(531, -295);
}

static struct job *prepare(const struct inputs *inputs, GError **error G_GNUC_UNUSED)
{
    struct job *job = g_new(struct job, 1);
    *job = (struct job){.title = g_strdup("a careless loop of hashes"), .work = inputs->operations};
    return job;
}

static void emit_unused_result(struct generator *generator, const void *job G_GNUC_UNUSED)
{
    ir_module *ir = generator->ir;
    IR_BODY (ir_function_new(ir, IR_EXPORTED, IR_U64, RUN_SYMBOL)) {
        ir_val *count = ir_param(ir, "count", IR_U64);
        IR_FOR (ir, key, count)
            generator_hash(generator, key);
        ir_return(ir, count);
    }
}

static void emit_constant_key(struct generator *generator, const void *job G_GNUC_UNUSED)
{
    ir_module *ir = generator->ir;
    IR_BODY (ir_function_new(ir, IR_EXPORTED, IR_U64, RUN_SYMBOL)) {
        ir_val *count = ir_param(ir, "count", IR_U64);
        ir_val *sum = ir_let("sum", ir_u64(ir, 0));
        IR_FOR (ir, i, count)
            ir_add_to(sum, generator_hash(generator, ir_u64(ir, constant_key())));
        ir_return(ir, sum);
    }
}

static bool expect(struct job *job, const struct variant *variant, uint64_t *digest,
                   GError **error G_GNUC_UNUSED)
{
    const bool sums = job->workload == &constant_key_workload;
    *digest = job->work * (sums ? hash_expected(variant, &(uint64_t){constant_key()}) : 1);
    return true;
}

static bool run(struct attempt *attempt, GError **error G_GNUC_UNUSED)
{
    attempt->digest = ((run_function *)attempt->library->run)(attempt->job->work);
    return true;
}

#define CARELESS_KERNEL(emitter)                                                                 \
    {                                                                                            \
        .name = "hash", .unit = "hash", .where = "in isolation", .is_kernel = true,              \
        .only_hashes = true, .prepare = prepare, .emit = (emitter), .expect = expect, .run = run \
    }

const struct workload unused_result_workload = CARELESS_KERNEL(emit_unused_result);
const struct workload constant_key_workload = CARELESS_KERNEL(emit_constant_key);
