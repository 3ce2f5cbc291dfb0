#include "workloads/quality.h"

#include <inttypes.h>

#include "jit/keys/key.h"
#include "jit/tables/capacity/capacity.h"
#include "workloads/operation_sequence.h"

#define HOMES_SYMBOL "lab_homes"

/* Gives the number of slots, which follows the variant's capacity policy. */
typedef uint64_t homes_function(const void *keys, uint64_t *homes, uint64_t count);

struct quality_job {
    struct job job;
    uint64_t slots;
    struct sequence fill, lookups;
    uint64_t *occupied; /* shared with children */
};

static struct job *prepare(const struct inputs *inputs, GError **error G_GNUC_UNUSED)
{
    const GArray *keys = inputs->keys->array;
    struct quality_job *quality = g_new(struct quality_job, 1);
    *quality = (struct quality_job){
        .job.work = keys->len,
        .slots = inputs->size ? inputs->size : UINT64_C(2) << g_bit_storage(keys->len - 1),
        .fill = sequence_new(inputs->keys->type),
        .lookups = sequence_new(inputs->keys->type),
        .occupied = child_shared_new(sizeof(uint64_t)),
    };
    for (guint i = 0; i < keys->len; i++) {
        sequence_add(&quality->fill, OPERATION_INSERT, key_at(keys, i));
        sequence_add(&quality->lookups, OPERATION_FIND, key_at(keys, i));
    }
    quality->job.title = g_strdup_printf("%s, %u of them over %" PRIu64 " slots",
                                         inputs->keys->description, keys->len, quality->slots);
    return &quality->job;
}

static void clear(struct job *job)
{
    struct quality_job *quality = (struct quality_job *)job;
    sequence_clear(&quality->fill);
    sequence_clear(&quality->lookups);
    child_shared_free(quality->occupied, sizeof(uint64_t));
}

static void emit(struct generator *generator, const void *job)
{
    sequence_emit(generator, job);
    ir_module *ir = generator->ir;
    const struct capacity_policy *policy = capacity_policy_of(generator->variant);
    ir_type *range = ir_struct(ir, "range");
    ir_add_field(range, "capacity", IR_U64, NULL);
    policy->add_fields(generator, range);
    IR_BODY (ir_function_new(ir, IR_EXPORTED, IR_U64, HOMES_SYMBOL)) {
        ir_val *keys = key_array_param(generator, "keys");
        ir_val *homes = ir_param(ir, "homes", ir_pointer(ir, IR_U64));
        ir_val *count = ir_param(ir, "count", IR_U64);
        ir_val *slots = ir_let("slots", ir_u64(ir, quality_slots(job, generator->variant)));
        const struct capacity capacity = {generator, ir_local(ir, "range", range)};
        ir_set(ir_field(capacity.table, "capacity"), slots);
        policy->emit_adopt(capacity, slots);
        IR_FOR (ir, i, count) {
            ir_val *hash =
                generator_hash(generator, ir_let("key", key_from_host(generator, ir_at(keys, i))));
            ir_set(ir_at(homes, i), policy->home(capacity, policy->mix(generator->variant, hash)));
        }
        ir_return(ir, slots);
    }
}

static bool expect(struct job *job, const struct variant *variant G_GNUC_UNUSED, uint64_t *digest,
                   GError **error G_GNUC_UNUSED)
{
    *digest = 0;
    for (uint64_t position = 0; position < job->work; position++)
        *digest += sequence_digest_term(position, 1);
    return true;
}

static uint64_t count_distinct(const uint64_t *homes, guint count, uint64_t slots)
{
    g_autofree bool *taken = g_new0(bool, slots);
    uint64_t distinct = 0;
    for (guint i = 0; i < count; i++) {
        distinct += !taken[homes[i]];
        taken[homes[i]] = true;
    }
    return distinct;
}

/* The homes come first, so that a hash too poor to fill the table still has its figure. */
static bool start(struct attempt *attempt, GError **error)
{
    const struct quality_job *quality = (const struct quality_job *)attempt->job;
    homes_function *find_homes = (homes_function *)library_function(attempt->library, HOMES_SYMBOL);
    const GArray *keys = quality->fill.keys;
    g_autofree uint64_t *homes = g_new(uint64_t, keys->len);
    const uint64_t slots = find_homes(keys->data, homes, keys->len);
    *quality->occupied = count_distinct(homes, keys->len, slots);
    return sequence_start(attempt, error) && sequence_play(attempt, &quality->fill, error);
}

static bool run(struct attempt *attempt, GError **error)
{
    return sequence_play(attempt, &((const struct quality_job *)attempt->job)->lookups, error);
}

uint64_t quality_slots(const struct job *job, const struct variant *variant)
{
    return capacity_policy_of(variant)->at_least(((const struct quality_job *)job)->slots);
}

uint64_t quality_take_occupied(struct job *job)
{
    uint64_t *shared = ((struct quality_job *)job)->occupied, occupied = *shared;
    *shared = 0;
    return occupied;
}

const struct workload quality_workload = {
    .name = "quality",
    .summary = "one lookup of each key in a table that holds them all",
    .unit = "key",
    .where = "in the quality check",
    .is_kernel = true,
    .needs = NEEDS_KEYS,
    .prepare = prepare,
    .clear = clear,
    .emit = emit,
    .expect = expect,
    .start = start,
    .run = run,
    .stop = sequence_stop,
};
