/*
 * The pipeline kernel: map, map and fold over a table's entries. Staged, each map builds a table
 * for the next stage to read, as chained collection methods do. Fused, it is one pass.
 */
#include <inttypes.h>

#include "jit/keys/key.h"
#include "workloads/operation_sequence.h"

#define FILL_SYMBOL "lab_fill"

typedef bool fill_function(void *map, const void *keys, uint64_t count);
typedef bool run_function(void *map, uint64_t *sum);

struct pipeline_job {
    struct job job;
    GArray *keys; /* the value of each is its position */
};

static ir_val *emit_stage(uint32_t stage, ir_val *value)
{
    return stage == 0 ? ir_add(ir_mul(value, 3), 1) : ir_xor(value, ir_shr(value, 2));
}

/* Each stage gives a value of the table's own size, whether or not it is stored. */
static uint64_t both_stages(uint64_t value_size, uint64_t position)
{
    const uint64_t value = sequence_value_kept(value_size, position * 3 + 1);
    return sequence_value_kept(value_size, value ^ value >> 2);
}

static void emit_fused(struct map source, ir_val *sum)
{
    const uint64_t size = source.type->value_size;
    MAP_EACH (source, entry) {
        ir_val *mapped = ir_let("mapped", emit_stage(0, map_load(source.type, entry.value)));
        if (size != MAP_SET && size < sizeof(uint64_t))
            ir_set(mapped, ir_and(mapped, map_value_mask(size)));
        ir_add_to(sum, emit_stage(1, mapped));
    }
}

static struct map emit_mapped(struct map from, uint32_t stage, ir_val *succeeded)
{
    ir_module *ir = ir_module_of(succeeded);
    const struct map to = map_new(from.type);
    ir_set(succeeded, ir_both(succeeded, ir_ne(to.self, 0)));
    IR_IF (succeeded) {
        MAP_EACH (from, entry) {
            ir_val *stored = map_upsert(to, entry.key);
            IR_IF (ir_unlikely(ir_eq(stored, 0))) {
                ir_set(succeeded, false);
                ir_break(ir);
            }
            map_store(to.type, stored,
                      emit_stage(stage, ir_let("number", map_load(from.type, entry.value))));
        }
    }
    return to;
}

static void emit_staged(struct map source, ir_val *sum, ir_val *succeeded)
{
    const struct map first = emit_mapped(source, 0, succeeded);
    const struct map second = emit_mapped(first, 1, succeeded);
    map_delete(first);
    IR_IF (succeeded)
        MAP_EACH (second, entry)
            ir_add_to(sum, sequence_load(second.type, entry.value));
    map_delete(second);
}

static void emit(struct generator *generator, const void *job G_GNUC_UNUSED)
{
    ir_module *ir = generator->ir;
    const struct map_type *type = sequence_define_map(generator);
    IR_BODY (ir_function_new(ir, IR_EXPORTED, IR_BOOL, FILL_SYMBOL)) {
        const struct map map = map_param(type);
        ir_val *keys = key_array_param(generator, "keys");
        ir_val *count = ir_param(ir, "count", IR_U64);
        IR_FOR (ir, i, count) {
            ir_val *stored = map_upsert(map, key_from_host(generator, ir_at(keys, i)));
            IR_IF (ir_eq(stored, 0))
                ir_return(ir, false);
            map_store(type, stored, i);
        }
        ir_return(ir, true);
    }
    IR_BODY (ir_function_new(ir, IR_EXPORTED, IR_BOOL, RUN_SYMBOL)) {
        const struct map source = map_param(type);
        ir_val *out = ir_deref(ir_param(ir, "out", ir_pointer(ir, IR_U64)));
        ir_val *sum = ir_let("sum", ir_u64(ir, 0));
        ir_val *succeeded = ir_let("succeeded", ir_constant(ir, IR_BOOL, true));
        if (settings_of(generator->variant).stages == STAGES_FUSED)
            emit_fused(source, sum);
        else
            emit_staged(source, sum, succeeded);
        ir_set(out, sum);
        ir_return(ir, succeeded);
    }
}

static struct job *prepare(const struct inputs *inputs, GError **error)
{
    const uint64_t size = inputs->size ? inputs->size : inputs->keys->array->len;
    if (!keys_check_room(inputs->keys, size, 0, error))
        return NULL;
    struct pipeline_job *pipeline = g_new(struct pipeline_job, 1);
    *pipeline = (struct pipeline_job){
        .job.work = size,
        .job.entries = size,
        .job.title = g_strdup_printf("map, map and fold over %" PRIu64 " entries from %s", size,
                                     inputs->keys->description),
        .keys = keys_extended(inputs->keys, size),
    };
    return &pipeline->job;
}

static void clear(struct job *job)
{
    g_array_unref(((struct pipeline_job *)job)->keys);
}

static bool expect(struct job *job, const struct variant *variant, uint64_t *digest,
                   GError **error G_GNUC_UNUSED)
{
    *digest = 0;
    for (uint64_t value = 0; value < job->entries; value++)
        *digest += both_stages(variant->value_size, value);
    return true;
}

static bool start(struct attempt *attempt, GError **error)
{
    const GArray *keys = ((const struct pipeline_job *)attempt->job)->keys;
    fill_function *fill = (fill_function *)library_function(attempt->library, FILL_SYMBOL);
    return sequence_start(attempt, error) && (fill(attempt->state, keys->data, keys->len) ||
                                              library_out_of_memory(attempt->library, error));
}

static bool run(struct attempt *attempt, GError **error)
{
    return ((run_function *)attempt->library->run)(attempt->state, &attempt->digest) ||
           library_out_of_memory(attempt->library, error);
}

const struct workload pipeline_workload = {
    .name = "pipeline",
    .summary = "map, map and fold over a table's entries; --stages fuses them or not",
    .unit = "entry",
    .where = "in the pipeline kernel",
    .is_kernel = true,
    .needs = NEEDS_KEYS | NEEDS_SIZE,
    .prepare = prepare,
    .clear = clear,
    .emit = emit,
    .expect = expect,
    .start = start,
    .run = run,
    .stop = sequence_stop,
};
