/*
 * The two kernels that only hash. In `hash` the keys are independent, which measures throughput.
 * In `latency` each key waits for the hash before it.
 */
#include <inttypes.h>

#include "jit/hashes/hash.h"
#include "jit/keys/key.h"
#include "jit/support/random.h"
#include "workloads/workload.h"

enum {
    /* Too long for a branch predictor to learn. */
    ORDER_LENGTH = 1 << 16,
    /* Few enough to stay in a second-level cache. Wide keys take no branches, and may be fewer. */
    ORDER_BYTES = 1 << 19,
    DEFAULT_HASHES = 1 << 21,
};

struct hashing_job {
    struct job job;
    GArray *order;
};

typedef uint64_t run_function(const void *order, uint64_t count);

static uint32_t order_length(const struct key_type *type)
{
    return MIN(ORDER_LENGTH, (uint32_t)ORDER_BYTES >> g_bit_storage(type->size - 1));
}

static struct job *prepare(const struct inputs *inputs, GError **error G_GNUC_UNUSED)
{
    struct hashing_job *hashing = g_new0(struct hashing_job, 1);
    const GArray *keys = inputs->keys->array;
    g_autoptr(GRand) random = seeded_random(inputs->seed, "order");
    hashing->order = key_array_new(inputs->keys->type);
    while (hashing->order->len < order_length(inputs->keys->type))
        g_array_append_vals(hashing->order, key_at(keys, random_below(random, keys->len)), 1);
    keys_copy_for_lookup(inputs->keys, hashing->order);
    const uint64_t wanted = inputs->operations ? inputs->operations : DEFAULT_HASHES;
    hashing->job.work =
        (wanted + HASHES_PER_ITERATION - 1) / HASHES_PER_ITERATION * HASHES_PER_ITERATION;
    hashing->job.grain = hashing->order->len;
    hashing->job.title =
        g_strdup_printf("%" PRIu64 " hashes of %s", hashing->job.work, inputs->keys->description);
    return &hashing->job;
}

static void clear(struct job *job)
{
    g_array_unref(((struct hashing_job *)job)->order);
}

static void emit_kernel(const struct generator *generator, bool chained)
{
    ir_module *ir = generator->ir;
    const struct key_type *type = generator->variant->key_type;
    IR_BODY (ir_function_new(ir, IR_EXPORTED, IR_U64, RUN_SYMBOL)) {
        ir_val *order = key_array_param(generator, "order");
        ir_val *count = ir_param(ir, "count", IR_U64);
        ir_val *sum = ir_let("sum", ir_u64(ir, 0));
        /* Masked with a zero that GCC cannot see, a hash delays the next key but leaves it real. */
        ir_val *zero = chained ? ir_let("zero", ir_opaque(ir_u64(ir, 0))) : NULL;
        ir_val *delay = chained ? ir_let("delay", zero) : NULL;
        IR_FOR (ir, i, ir_div(count, HASHES_PER_ITERATION)) {
            ir_val *keys =
                ir_let("keys", ir_address(ir_at(order, ir_and(ir_mul(i, HASHES_PER_ITERATION),
                                                              order_length(type) - 1))));
            ir_val *subtotal = NULL;
            for (uint32_t j = 0; j < HASHES_PER_ITERATION; j++) {
                ir_val *key = key_barrier(generator, ir_at(keys, j));
                for (uint32_t word = 0; chained && word < key_type_words(type); word++)
                    key_xor_word(generator, key, word, delay);
                /* Without the second barrier, GCC multiplies once for the sum of four keys. */
                ir_val *hash = ir_let(
                    "result", ir_barrier(generator_hash(generator, key_from_host(generator, key))));
                if (chained)
                    ir_set(delay, ir_and(hash, zero));
                /* Left to choose the order of the additions, GCC spills for some hashes alone. */
                subtotal = subtotal ? ir_let("subtotal", ir_barrier(ir_add(subtotal, hash))) : hash;
            }
            ir_add_to(sum, subtotal);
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
    const GArray *order = ((const struct hashing_job *)job)->order;
    *digest = 0;
    for (guint i = 0; i < order->len; i++) {
        const uint64_t visits = job->work / order->len + (i < job->work % order->len);
        *digest += visits * hash_expected(variant, key_at(order, i));
    }
    return true;
}

static bool run(struct attempt *attempt, GError **error G_GNUC_UNUSED)
{
    const struct hashing_job *hashing = (const struct hashing_job *)attempt->job;
    attempt->digest = ((run_function *)attempt->library->run)(hashing->order->data,
                                                              attempt->until - attempt->from);
    return true;
}

const struct workload hash_workload = {
    .name = "hash",
    .summary = "hash throughput: independent keys, no table",
    .unit = "hash",
    .where = "in isolation",
    .is_kernel = true,
    .only_hashes = true,
    .needs = NEEDS_KEYS,
    .prepare = prepare,
    .clear = clear,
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
    .only_hashes = true,
    .needs = NEEDS_KEYS,
    .prepare = prepare,
    .clear = clear,
    .emit = emit_latency,
    .expect = expect,
    .run = run,
};
