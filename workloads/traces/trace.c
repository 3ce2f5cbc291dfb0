#include "workloads/traces/trace.h"

struct trace *trace_prefix(const struct trace *trace, uint64_t timed)
{
    struct trace *prefix = g_memdup2(trace, sizeof *trace);
    prefix->name = g_strdup(trace->name);
    prefix->timed = MIN(timed, trace->timed);
    g_array_ref(prefix->operations.keys);
    g_byte_array_ref(prefix->operations.kinds);
    text_store_ref(prefix->held);
    text_store_ref(prefix->passing);
    return prefix;
}

void trace_free(struct trace *trace)
{
    g_free(trace->name);
    sequence_clear(&trace->operations);
    text_store_unref(trace->held);
    text_store_unref(trace->passing);
    g_free(trace);
}

struct keys *trace_keys(const struct trace *trace, uint64_t seed)
{
    struct keys *keys = keys_empty(trace->key_type, seed);
    g_autoptr(KeySet) seen = key_set_new(trace->key_type);
    for (uint64_t i = 0; i < trace->untimed + trace->timed; i++)
        key_set_collect(seen, key_at(trace->operations.keys, i), keys->texts, keys->array);
    keys->description =
        g_strdup_printf("the %u distinct keys of %s", keys->array->len, trace->name);
    return keys;
}
