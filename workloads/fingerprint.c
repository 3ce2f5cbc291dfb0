/* Saved runs hold these, so the same inputs must give the same one in every release. */
#include <xxhash.h>

#include "workloads/traces/trace.h"

static uint64_t with_array(uint64_t hash, const GArray *array)
{
    const size_t bytes = (size_t)array->len * g_array_get_element_size((GArray *)array);
    return XXH3_64bits_withSeed(array->data, bytes, hash);
}

static uint64_t with_keys(uint64_t hash, const GArray *keys, const struct key_type *type)
{
    if (type != KEY_TEXT)
        return with_array(hash, keys);
    for (guint i = 0; i < keys->len; i++)
        hash = XXH3_64bits_withSeed(key_text_at(keys, i)->data, key_text_at(keys, i)->length, hash);
    return hash;
}

static uint64_t with_trace(uint64_t hash, const struct trace *trace)
{
    const GByteArray *kinds = trace->operations.kinds;
    hash = XXH3_64bits_withSeed(kinds->data, kinds->len, hash);
    hash = with_array(with_array(hash, trace->operations.maps), trace->events);
    hash = with_keys(hash, trace->filling.keys, trace->key_type);
    return with_keys(hash, trace->operations.keys, trace->key_type);
}

uint64_t inputs_fingerprint(const struct inputs *inputs, uint32_t needs)
{
    uint64_t hash = 0;
    if (needs & NEEDS_KEYS)
        hash = with_keys(hash, inputs->keys->array, inputs->keys->type);
    if (needs & NEEDS_KEYS && inputs->misses)
        hash = with_keys(hash, inputs->misses->array, inputs->misses->type);
    if (needs & NEEDS_PATTERN)
        hash = with_array(hash, inputs->pattern->cells);
    return needs & NEEDS_TRACE ? with_trace(hash, inputs->trace) : hash;
}
