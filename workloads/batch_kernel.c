/*
 * The batch kernel: random keys of a filled table, --batch of them to a call. Stretches in which
 * they are counted and looked up take turns; values that are no numbers are only looked up.
 */
#include <inttypes.h>

#include "jit/counters.h"
#include "jit/keys/key.h"
#include "jit/support/random.h"
#include "jit/tables/bulk.h"
#include "workloads/operation_sequence.h"

#define FILL_SYMBOL "lab_fill"

enum { STRETCH = MAX_BATCH, LEAST_OPERATIONS = 1 << 18, MOST_OPERATIONS = 1 << 21 };

typedef bool fill_function(void *map, const void *keys, uint64_t count);
typedef bool run_function(void *map, const void *keys, uint64_t from, uint64_t until,
                          uint64_t amount, uint64_t *sum);

struct batch_job {
    struct job job;
    GArray *keys, *operands;
    uint32_t *numbers; /* which of the keys each operand is */
};

static bool is_counted(uint64_t value_size, uint64_t position)
{
    return ir_unsigned(value_size) && position / STRETCH % 2 == 0;
}

/* One call's keys, and the variable that sums its results. */
struct call_site {
    struct map map;
    ir_val *keys, *count, *sum;
    bool is_batched;
};

static ir_val *key_of_call(struct call_site site, ir_val *index)
{
    return key_from_host(site.map.type->generator, ir_at(site.keys, index));
}

static struct key_batch batch_of_call(struct call_site site)
{
    return key_batch_from_host(site.map.type->generator, site.keys, site.count, MAX_BATCH);
}

static void emit_counting(struct call_site site, ir_val *amount)
{
    const struct map_type *type = site.map.type;
    ir_module *ir = type->generator->ir;
    ir_val *totals =
        ir_local(ir, "totals", ir_array(ir, type->value, site.is_batched ? MAX_BATCH : 1));
    ir_val *first = ir_address(ir_at(totals, 0));
    amount = ir_cast(type->value, amount);
    if (site.is_batched) {
        const struct key_batch batch = batch_of_call(site);
        IR_IF (
            ir_not(KEY_BATCH_CALL(type->add_many, site.map.self, batch, site.count, amount, first)))
            ir_return(ir, false);
    }
    IR_FOR (ir, i, site.count) {
        if (!site.is_batched) {
            IR_IF (ir_unlikely(
                ir_not(ir_call(type->add, site.map.self, key_of_call(site, i), amount, first))))
                ir_return(ir, false);
            counters_end_operation(type->generator);
        }
        ir_add_to(site.sum, map_load(type, site.is_batched ? ir_address(ir_at(totals, i)) : first));
    }
}

static void emit_lookups(struct call_site site)
{
    const struct map_type *type = site.map.type;
    ir_module *ir = type->generator->ir;
    ir_val *all = NULL;
    if (site.is_batched) {
        all = ir_local(ir, "all_found", ir_array(ir, ir_pointer(ir, type->value), MAX_BATCH));
        const struct key_batch batch = batch_of_call(site);
        ir_do(KEY_BATCH_CALL(type->find_many, site.map.self, batch, site.count,
                             ir_address(ir_at(all, 0))));
    }
    IR_FOR (ir, i, site.count) {
        ir_val *found = all ? ir_at(all, i) : map_find(site.map, key_of_call(site, i));
        IR_IF (ir_ne(found, 0))
            ir_add_to(site.sum, ir_add(map_load(type, found), 1));
    }
}

static void emit_run(const struct map_type *type)
{
    const struct generator *generator = type->generator;
    ir_module *ir = generator->ir;
    const uint64_t batch = settings_of(generator->variant).batch;
    struct call_site site = {map_param(type), .is_batched = batch > 1};
    ir_val *keys = key_array_param(generator, "keys");
    ir_val *from = ir_param(ir, "from", IR_U64);
    ir_val *until = ir_param(ir, "until", IR_U64);
    ir_val *amount = ir_param(ir, "amount", IR_U64);
    ir_val *out = ir_deref(ir_param(ir, "out", ir_pointer(ir, IR_U64)));
    site.sum = ir_let("sum", ir_u64(ir, 0));
    IR_WHILE (ir_lt(from, until)) {
        site.keys = ir_let("some", ir_address(ir_at(keys, from)));
        site.count = ir_let("count", ir_sub(ir_u64(ir, STRETCH), ir_rem(from, STRETCH)));
        IR_IF (ir_gt(site.count, ir_sub(until, from)))
            ir_set(site.count, ir_sub(until, from));
        if (site.is_batched)
            IR_IF (ir_gt(site.count, batch))
                ir_set(site.count, batch);
        if (is_counted(type->value_size, 0)) {
            IR_IF (ir_eq(ir_and(from, STRETCH), 0))
                emit_counting(site, amount);
            IR_ELSE (ir)
                emit_lookups(site);
        } else {
            emit_lookups(site);
        }
        ir_add_to(from, site.count);
    }
    ir_set(out, site.sum);
    ir_return(ir, true);
}

static void emit(struct generator *generator, const void *job G_GNUC_UNUSED)
{
    ir_module *ir = generator->ir;
    const struct map_type *type = sequence_define_map(generator);
    IR_BODY (ir_function_new(ir, IR_EXPORTED, IR_BOOL, FILL_SYMBOL)) {
        const struct map map = map_param(type);
        ir_val *keys = key_array_param(generator, "keys");
        IR_FOR (ir, i, ir_param(ir, "count", IR_U64))
            IR_IF (ir_eq(map_upsert(map, key_from_host(generator, ir_at(keys, i))), 0))
                ir_return(ir, false);
        ir_return(ir, true);
    }
    IR_BODY (ir_function_new(ir, IR_EXPORTED, IR_BOOL, RUN_SYMBOL))
        emit_run(type);
}

static struct job *prepare(const struct inputs *inputs, GError **error)
{
    const uint64_t size = inputs->size ? inputs->size : inputs->keys->array->len;
    if (!keys_check_room(inputs->keys, size, 0, error))
        return NULL;
    const uint64_t operations =
        inputs->operations ? inputs->operations : CLAMP(size, LEAST_OPERATIONS, MOST_OPERATIONS);
    struct batch_job *batch = g_new(struct batch_job, 1);
    *batch = (struct batch_job){
        .job.work = operations,
        .job.entries = size,
        .job.grain = 2 * STRETCH,
        .job.worth_rewinding = size >= LEAST_OPERATIONS,
        .job.title =
            g_strdup_printf("%" PRIu64 " counts and lookups on %" PRIu64 " entries from %s",
                            operations, size, inputs->keys->description),
        .keys = keys_extended(inputs->keys, size),
        .operands = key_array_new(inputs->keys->type),
        .numbers = g_new(uint32_t, operations),
    };
    g_autoptr(GRand) random = seeded_random(inputs->seed, "batch");
    for (uint64_t i = 0; i < operations; i++) {
        batch->numbers[i] = random_below(random, size);
        g_array_append_vals(batch->operands, key_at(batch->keys, batch->numbers[i]), 1);
    }
    keys_copy_for_lookup(inputs->keys, batch->operands);
    return &batch->job;
}

static void clear(struct job *job)
{
    struct batch_job *batch = (struct batch_job *)job;
    g_array_unref(batch->keys);
    g_array_unref(batch->operands);
    g_free(batch->numbers);
}

static bool expect(struct job *job, const struct variant *variant, uint64_t *digest,
                   GError **error G_GNUC_UNUSED)
{
    g_autofree uint64_t *counts = g_new0(uint64_t, job->entries);
    *digest = 0;
    for (uint64_t i = 0; i < job->work; i++) {
        const bool counted = is_counted(variant->value_size, i);
        uint64_t *count = &counts[((const struct batch_job *)job)->numbers[i]];
        *count += counted;
        *digest += (*count & map_value_mask(variant->value_size)) + !counted;
    }
    return true;
}

static bool start(struct attempt *attempt, GError **error)
{
    const GArray *keys = ((const struct batch_job *)attempt->job)->keys;
    fill_function *fill = (fill_function *)library_function(attempt->library, FILL_SYMBOL);
    return sequence_start(attempt, error) && (fill(attempt->state, keys->data, keys->len) ||
                                              library_out_of_memory(attempt->library, error));
}

static bool play(struct attempt *attempt, uint64_t from, uint64_t until, uint64_t amount,
                 GError **error)
{
    const GArray *operands = ((const struct batch_job *)attempt->job)->operands;
    return ((run_function *)attempt->library->run)(attempt->state, operands->data, from, until,
                                                   amount, &attempt->digest) ||
           library_out_of_memory(attempt->library, error);
}

static bool run(struct attempt *attempt, GError **error)
{
    return play(attempt, attempt->from, attempt->until, 1, error);
}

static bool count_back_down(struct attempt *attempt, GError **error)
{
    return play(attempt, 0, attempt->job->work, UINT64_MAX, error);
}

const struct workload batch_workload = {
    .name = "batch",
    .summary = "counting and looking up the keys of a filled table, --batch of them to a call",
    .unit = "operation",
    .where = "in the batch kernel",
    .is_kernel = true,
    .needs = NEEDS_KEYS | NEEDS_SIZE,
    .prepare = prepare,
    .clear = clear,
    .emit = emit,
    .expect = expect,
    .start = start,
    .run = run,
    .rewind = count_back_down,
    .stop = sequence_stop,
};
