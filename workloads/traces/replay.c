/*
 * Plays a recorded trace, with one table for each of its maps. The digest covers what each
 * operation saw and what the maps hold at the end, and the right one comes from GLib's tables.
 */
#include <inttypes.h>
#include <xxhash.h>

#include "workloads/traces/trace.h"

#define NEXT_SYMBOL "lab_next"

typedef bool run_function(void *const *maps, const void *keys, const uint8_t *kinds, uint64_t first,
                          uint64_t count, uint64_t *digest);
typedef bool next_function(void *map, uint64_t *cursor, void *key, uint64_t *value);

struct replay_job {
    struct job job;
    struct trace *trace;
    bool has_digest;
    uint64_t digest, value_size; /* of the last variant that asked */
};

static const struct trace *trace_of(const struct job *job)
{
    return ((const struct replay_job *)job)->trace;
}

static char *describe(const struct trace *trace)
{
    GString *title = g_string_new(NULL);
    g_string_printf(title, "%" PRIu64 " operations on map%s ", trace->timed,
                    trace->maps > 1 ? "s" : "");
    for (uint32_t i = 0; i < trace->maps; i++)
        g_string_append_printf(title, "%s%u", i ? "," : "", trace->map_numbers[i]);
    g_string_append_printf(title, " of %s", trace->name);
    if (trace->untimed > 0)
        g_string_append_printf(title, ", after %" PRIu64 " untimed", trace->untimed);
    return g_string_free(title, false);
}

static struct job *prepare(const struct inputs *inputs, GError **error G_GNUC_UNUSED)
{
    const struct trace *trace = inputs->trace;
    struct replay_job *replay = g_new(struct replay_job, 1);
    *replay = (struct replay_job){
        .job = {.title = describe(trace), .work = trace->timed, .grain = 1},
        .trace = trace_prefix(trace, trace->timed),
    };
    return &replay->job;
}

static void clear(struct job *job)
{
    trace_free(((struct replay_job *)job)->trace);
}

static void emit(struct generator *generator, const void *job)
{
    ir_module *ir = generator->ir;
    const struct map_type *type = sequence_define_map(generator);
    const ir_type *words = ir_pointer(ir, IR_U64);
    IR_BODY (ir_function_new(ir, IR_EXPORTED, IR_BOOL, RUN_SYMBOL)) {
        ir_val *maps = ir_param(ir, "maps", ir_pointer(ir, ir_pointer(ir, type->layout)));
        sequence_emit_play(type, maps, trace_of(job)->maps);
    }
    IR_BODY (ir_function_new(ir, IR_EXPORTED, IR_BOOL, NEXT_SYMBOL)) {
        const struct map map = map_param(type);
        ir_val *cursor = ir_param(ir, "cursor", words);
        ir_val *key = ir_param(ir, "key", ir_pointer(ir, generator->key));
        ir_val *value = ir_param(ir, "value", words);
        ir_val *found = ir_let("found", ir_call(type->next, map.self, cursor, key));
        IR_IF (ir_eq(found, 0))
            ir_return(ir, false);
        ir_set(ir_deref(value), sequence_load(type, found));
        ir_return(ir, true);
    }
}

static uint64_t entry_term(const struct key_type *type, uint32_t map, const void *key,
                           uint64_t value)
{
    struct any_key fields;
    for (uint32_t i = 0; i < key_type_words(type); i++)
        fields.words[i] = key_type_word(type, key, i);
    const struct text_key bytes = type == KEY_TEXT
                                      ? *text_of_word(fields.words[0])
                                      : (struct text_key){(const uint8_t *)&fields, type->size};
    return XXH3_64bits_withSeed(bytes.data, bytes.length, value * TRACE_MAX_MAPS + map);
}

/* What the model knows of a key. */
struct model_entry {
    uint32_t operation; /* one that has the key */
    uint32_t count;     /* its value before it is cut to size; 0 while it is absent */
};

struct model {
    struct key_set *keys;
    GArray *entries; /* by the key's number */
};

static struct model_entry *model_entry(struct model *model, const GArray *keys, uint32_t operation)
{
    const uint32_t number = key_set_number(model->keys, key_at(keys, operation));
    if (number == model->entries->len)
        g_array_append_vals(model->entries, &(struct model_entry){operation, 0}, 1);
    return &g_array_index(model->entries, struct model_entry, number);
}

/* Returns what the operation adds to the digest. */
static uint64_t play_on_model(struct model_entry *entry, enum operation operation,
                              uint64_t position, uint64_t value_size)
{
    const uint32_t count = entry->count;
    if (operation == OPERATION_FIND)
        return count ? sequence_digest_term(position, sequence_value_kept(value_size, count)) : 0;
    if (operation == OPERATION_ERASE) {
        entry->count = 0;
        return count ? sequence_digest_term(position, 1) : 0;
    }
    entry->count = operation == OPERATION_UPDATE ? count + 1 : 1;
    return 0;
}

static uint64_t model_digest(const struct trace *trace, uint64_t value_size)
{
    const GArray *keys = trace->operations.keys;
    struct model models[TRACE_MAX_MAPS] = {0};
    for (uint32_t map = 0; map < trace->maps; map++)
        models[map] = (struct model){key_set_new(trace->key_type),
                                     g_array_new(false, false, sizeof(struct model_entry))};
    uint64_t digest = 0;
    for (uint32_t i = 0; i < trace->untimed + trace->timed; i++) {
        const uint8_t kind = trace->operations.kinds->data[i];
        const uint64_t term = play_on_model(model_entry(&models[kind >> OPERATION_BITS], keys, i),
                                            kind & OPERATION_MASK, i - trace->untimed, value_size);
        digest += i >= trace->untimed ? term : 0;
    }
    for (uint32_t map = 0; map < trace->maps; map++) {
        g_autoptr(GArray) entries = models[map].entries;
        key_set_free(models[map].keys);
        for (guint i = 0; i < entries->len; i++) {
            const struct model_entry entry = g_array_index(entries, struct model_entry, i);
            if (entry.count)
                digest += entry_term(trace->key_type, map, key_at(keys, entry.operation),
                                     sequence_value_kept(value_size, entry.count));
        }
    }
    return digest;
}

static bool expect(struct job *job, const struct variant *variant, uint64_t *digest,
                   GError **error G_GNUC_UNUSED)
{
    struct replay_job *replay = (struct replay_job *)job;
    if (!replay->has_digest || replay->value_size != variant->value_size)
        replay->digest = model_digest(replay->trace, variant->value_size);
    replay->value_size = variant->value_size;
    replay->has_digest = true;
    *digest = replay->digest;
    return true;
}

static bool play(struct attempt *attempt, uint64_t base, uint64_t first, uint64_t count,
                 GError **error)
{
    const struct sequence *operations = &trace_of(attempt->job)->operations;
    run_function *run = (run_function *)attempt->library->run;
    return run(attempt->state, key_at(operations->keys, base), operations->kinds->data + base,
               first, count, &attempt->digest) ||
           library_out_of_memory(attempt->library, error);
}

static bool start(struct attempt *attempt, GError **error)
{
    const struct trace *trace = trace_of(attempt->job);
    void **maps = attempt->state = g_new0(void *, trace->maps);
    for (uint32_t map = 0; map < trace->maps; map++) {
        maps[map] = sequence_map_new(attempt->library, error);
        if (!maps[map])
            return false;
    }
    return play(attempt, 0, 0, trace->untimed, error);
}

static bool run(struct attempt *attempt, GError **error)
{
    return play(attempt, trace_of(attempt->job)->untimed, attempt->from,
                attempt->until - attempt->from, error);
}

static void conclude(struct attempt *attempt)
{
    const struct trace *trace = trace_of(attempt->job);
    next_function *next = (next_function *)library_function(attempt->library, NEXT_SYMBOL);
    void *const *maps = attempt->state;
    for (uint32_t map = 0; map < trace->maps; map++) {
        struct any_key key;
        for (uint64_t cursor = 0, value; next(maps[map], &cursor, &key, &value);)
            attempt->digest += entry_term(trace->key_type, map, &key, value);
    }
}

static void stop(struct attempt *attempt)
{
    void **maps = attempt->state;
    for (uint32_t map = 0; map < trace_of(attempt->job)->maps; map++)
        sequence_map_free(attempt->library, maps[map]);
    g_free(maps);
}

const struct workload replay_workload = {
    .name = "replay",
    .summary = "the operations that a program recorded in a trace",
    .unit = "operation",
    .where = "in the replay",
    .needs = NEEDS_TRACE,
    .prepare = prepare,
    .clear = clear,
    .emit = emit,
    .expect = expect,
    .start = start,
    .run = run,
    .conclude = conclude,
    .stop = stop,
};
