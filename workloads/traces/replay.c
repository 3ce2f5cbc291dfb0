/*
 * Plays a recorded trace, with one table for each of its maps. The digest covers what each
 * operation saw and what the maps hold at the end, and the right one comes from GLib's tables.
 */
#include <inttypes.h>
#include <xxhash.h>

#include "workloads/traces/trace.h"

#define NEXT_SYMBOL "lab_next"

typedef bool run_function(void *const *maps, const uint64_t *keys, const uint8_t *kinds,
                          uint64_t count, uint64_t *digest);
typedef uint64_t *next_function(void *map, uint64_t *cursor, uint64_t *key);

struct replay_job {
    struct job job;
    struct trace *trace;
    bool has_digest;
    uint64_t digest;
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
        .job = {.title = describe(trace), .work = trace->timed},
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
    IR_BODY (ir_function_new(ir, IR_EXPORTED, words, NEXT_SYMBOL)) {
        const struct map map = map_param(type);
        ir_val *cursor = ir_param(ir, "cursor", words);
        ir_return(ir, ir_call(type->next, map.self, cursor, ir_param(ir, "key", words)));
    }
}

static uint64_t entry_term(const struct trace *trace, uint32_t map, uint64_t key, uint64_t value)
{
    const struct text_key bytes = trace->key_type == KEY_TEXT
                                      ? *text_of_word(key)
                                      : (struct text_key){(const uint8_t *)&key, sizeof key};
    return XXH3_64bits_withSeed(bytes.data, bytes.length, value * TRACE_MAX_MAPS + map);
}

/* Returns what the operation saw. Every value in a map is at least 1. */
static uint64_t play_on_model(GHashTable *model, enum operation operation, void *key)
{
    if (operation == OPERATION_ERASE)
        return (uint64_t)g_hash_table_remove(model, key);
    const uint64_t value =
        operation == OPERATION_INSERT ? 0 : GPOINTER_TO_SIZE(g_hash_table_lookup(model, key));
    if (operation == OPERATION_FIND)
        return value;
    g_hash_table_insert(model, key, GSIZE_TO_POINTER(value + 1));
    return 0;
}

static uint64_t model_digest(const struct trace *trace)
{
    g_autoptr(GPtrArray) models =
        g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref);
    while (models->len < trace->maps)
        g_ptr_array_add(models, key_set_new(trace->key_type));
    uint64_t digest = 0;
    for (uint64_t i = 0; i < trace->untimed + trace->timed; i++) {
        const uint8_t kind = trace->operations.kinds->data[i];
        const uint64_t seen =
            play_on_model(models->pdata[kind >> OPERATION_BITS], kind & OPERATION_MASK,
                          GSIZE_TO_POINTER(cells_data(trace->operations.keys)[i]));
        if (i >= trace->untimed)
            digest += sequence_digest_term(i - trace->untimed, seen);
    }
    for (uint32_t map = 0; map < trace->maps; map++) {
        GHashTableIter entries;
        g_hash_table_iter_init(&entries, models->pdata[map]);
        for (void *key, *value; g_hash_table_iter_next(&entries, &key, &value);)
            digest += entry_term(trace, map, GPOINTER_TO_SIZE(key), GPOINTER_TO_SIZE(value));
    }
    return digest;
}

static bool expect(struct job *job, const struct variant *variant G_GNUC_UNUSED, uint64_t *digest,
                   GError **error G_GNUC_UNUSED)
{
    struct replay_job *replay = (struct replay_job *)job;
    if (!replay->has_digest)
        replay->digest = model_digest(replay->trace);
    replay->has_digest = true;
    *digest = replay->digest;
    return true;
}

static bool play(struct attempt *attempt, uint64_t from, uint64_t count, GError **error)
{
    const struct sequence *operations = &trace_of(attempt->job)->operations;
    run_function *run = (run_function *)attempt->library->run;
    return run(attempt->state, cells_data(operations->keys) + from, operations->kinds->data + from,
               count, &attempt->digest) ||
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
    return play(attempt, 0, trace->untimed, error);
}

static bool run(struct attempt *attempt, GError **error)
{
    return play(attempt, trace_of(attempt->job)->untimed, attempt->job->work, error);
}

static void conclude(struct attempt *attempt)
{
    const struct trace *trace = trace_of(attempt->job);
    next_function *next = (next_function *)library_function(attempt->library, NEXT_SYMBOL);
    void *const *maps = attempt->state;
    for (uint32_t map = 0; map < trace->maps; map++) {
        uint64_t cursor = 0, key;
        for (const uint64_t *value; (value = next(maps[map], &cursor, &key));)
            attempt->digest += entry_term(trace, map, key, *value);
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
