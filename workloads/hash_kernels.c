/*
 * The two kernels that only hash. In `hash` the keys are independent, which measures throughput.
 * In `latency` each key waits for the hash before it.
 */
#include <inttypes.h>

#include "jit/hashes/hash.h"
#include "jit/support/random.h"
#include "workloads/workload.h"

enum {
    /* Too long for a branch predictor to learn, and short enough to stay in a second-level cache.
     */
    ORDER_LENGTH = 1 << 16,
    DEFAULT_HASHES = 1 << 21,
};

struct hashing_job {
    struct job job;
    uint64_t order[ORDER_LENGTH];
};

typedef uint64_t run_function(const uint64_t *order, uint64_t count);

static struct job *prepare(const struct inputs *inputs, GError **error G_GNUC_UNUSED)
{
    struct hashing_job *hashing = g_new0(struct hashing_job, 1);
    const GArray *words = inputs->keys->words;
    g_autoptr(GRand) random = seeded_random(inputs->seed, "order");
    for (size_t i = 0; i < ORDER_LENGTH; i++)
        hashing->order[i] = cells_data(words)[random_below(random, words->len)];
    keys_copy_for_lookup(inputs->keys, hashing->order, ORDER_LENGTH);
    const uint64_t wanted = inputs->operations ? inputs->operations : DEFAULT_HASHES;
    hashing->job.work =
        (wanted + HASHES_PER_ITERATION - 1) / HASHES_PER_ITERATION * HASHES_PER_ITERATION;
    hashing->job.title =
        g_strdup_printf("%" PRIu64 " hashes of %s", hashing->job.work, inputs->keys->description);
    return &hashing->job;
}

static void emit_kernel(const struct generator *generator, bool chained)
{
    ir_module *ir = generator->ir;
    IR_BODY (ir_function_new(ir, IR_EXPORTED, IR_U64, RUN_SYMBOL)) {
        ir_val *order = ir_param(ir, "order", ir_pointer(ir, IR_U64));
        ir_val *count = ir_param(ir, "count", IR_U64);
        ir_val *sum = ir_let("sum", ir_u64(ir, 0));
        /* Masked with a zero that GCC cannot see, a hash delays the next key but leaves it real. */
        ir_val *zero = chained ? ir_let("zero", ir_opaque(ir_u64(ir, 0))) : NULL;
        ir_val *delay = chained ? ir_let("delay", zero) : NULL;
        IR_FOR (ir, i, ir_div(count, HASHES_PER_ITERATION)) {
            ir_val *keys =
                ir_let("keys", ir_address(ir_at(order, ir_and(ir_mul(i, HASHES_PER_ITERATION),
                                                              ORDER_LENGTH - 1))));
            for (uint32_t j = 0; j < HASHES_PER_ITERATION; j++) {
                ir_val *key = ir_let("key", ir_barrier(ir_at(keys, j)));
                /* Without the second barrier, GCC multiplies once for the sum of four keys. */
                ir_val *hash = ir_let(
                    "result",
                    ir_barrier(generator_hash(generator, chained ? ir_xor(key, delay) : key)));
                if (chained)
                    ir_set(delay, ir_and(hash, zero));
                ir_add_to(sum, hash);
            }
        }
        ir_return(ir, sum);
    }
}

static void emit_throughput(struct generator *generator, const void *job G_GNUC_UNUSED)
{
    emit_kernel(generator, false);
}

static void emit_latency(struct generator *generator, const void *job G_GNUC_UNUSED)
{
    emit_kernel(generator, true);
}

static bool expect(struct job *job, const struct variant *variant, uint64_t *digest,
                   GError **error G_GNUC_UNUSED)
{
    const uint64_t *order = ((const struct hashing_job *)job)->order;
    *digest = 0;
    for (size_t i = 0; i < ORDER_LENGTH; i++) {
        const uint64_t visits = job->work / ORDER_LENGTH + (i < job->work % ORDER_LENGTH);
        *digest += visits * hash_expected(variant, &order[i]);
    }
    return true;
}

static bool run(struct attempt *attempt, GError **error G_GNUC_UNUSED)
{
    const struct hashing_job *hashing = (const struct hashing_job *)attempt->job;
    attempt->digest = ((run_function *)attempt->library->run)(hashing->order, hashing->job.work);
    return true;
}

const struct workload hash_workload = {
    .name = "hash",
    .summary = "hash throughput: independent keys, no table",
    .unit = "hash",
    .where = "in isolation",
    .is_kernel = true,
    .digest_follows_hash = true,
    .needs = NEEDS_KEYS,
    .prepare = prepare,
    .emit = emit_throughput,
    .expect = expect,
    .run = run,
};

const struct workload latency_workload = {
    .name = "latency",
    .summary = "hash latency: each key waits for the hash before it",
    .unit = "hash",
    .where = "in the latency kernel",
    .is_kernel = true,
    .digest_follows_hash = true,
    .needs = NEEDS_KEYS,
    .prepare = prepare,
    .emit = emit_latency,
    .expect = expect,
    .run = run,
};
