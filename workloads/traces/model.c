/* A replay on model maps. The digest covers what each step saw, and what the maps end with. */
#include <xxhash.h>

#include "workloads/traces/trace.h"

/* What the model knows of a key. */
struct model_entry {
    const void *key;
    uint64_t count; /* its value before it is cut to size; 0 while it is absent */
};

/* All zeros is empty. */
struct model {
    struct key_set *keys;
    GArray *entries;    /* by the key's number */
    uint64_t size, sum; /* of the values, cut to size */
};

struct models {
    const struct trace *trace;
    uint64_t value_size;
    struct model *maps;
};

uint64_t trace_entry_term(const struct key_type *type, uint32_t map, const void *key,
                          uint64_t value)
{
    struct any_key fields;
    for (uint32_t i = 0; i < key_type_words(type); i++)
        fields.words[i] = key_type_word(type, key, i);
    const struct text_key bytes = type == KEY_TEXT
                                      ? *text_of_word(fields.words[0])
                                      : (struct text_key){(const uint8_t *)&fields, type->size};
    /* 64 keeps the digests that saved runs hold. */
    return XXH3_64bits_withSeed(bytes.data, bytes.length, value * 64 + map);
}

static void model_clear(struct model *model)
{
    g_clear_pointer(&model->keys, key_set_free);
    g_clear_pointer(&model->entries, g_array_unref);
    *model = (struct model){0};
}

static uint64_t value_of(const struct models *models, uint64_t count)
{
    return count ? sequence_value_kept(models->value_size, count) : 0;
}

/* Returns what the operation adds to the digest. */
static uint64_t play(const struct models *models, const struct sequence *sequence, uint64_t index,
                     uint64_t position)
{
    struct model *model = &models->maps[g_array_index(sequence->maps, uint32_t, index)];
    if (!model->keys)
        *model = (struct model){key_set_new(models->trace->key_type),
                                g_array_new(false, false, sizeof(struct model_entry))};
    const void *key = key_at(sequence->keys, index);
    const uint32_t number = key_set_number(model->keys, key);
    if (number == model->entries->len)
        g_array_append_vals(model->entries, &(struct model_entry){key, 0}, 1);
    struct model_entry *entry = &g_array_index(model->entries, struct model_entry, number);
    const enum operation operation = sequence->kinds->data[index];
    const uint64_t count = entry->count;
    if (operation == OPERATION_FIND)
        return count ? sequence_digest_term(position, value_of(models, count)) : 0;
    entry->count =
        operation == OPERATION_ERASE ? 0 : 1 + (operation == OPERATION_UPDATE ? count : 0);
    model->size += (uint64_t)((entry->count > 0) - (count > 0));
    model->sum += value_of(models, entry->count) - value_of(models, count);
    return operation == OPERATION_ERASE && count ? sequence_digest_term(position, 1) : 0;
}

/* Which entries a partial iteration meets depends on the table, so only their number counts. */
static uint64_t play_event(const struct models *models, const struct trace_event *event)
{
    struct model *model = &models->maps[event->map];
    if (event->kind == EVENT_ITERATE)
        return event->amount >= model->size ? model->size + model->sum : event->amount;
    if (event->kind == EVENT_FILL)
        for (uint32_t i = 0; i < event->amount; i++)
            play(models, &models->trace->filling, event->first + i, 0);
    else if (event->kind != EVENT_RESERVE)
        model_clear(model);
    return 0;
}

uint64_t trace_digest(const struct trace *trace, uint64_t value_size)
{
    g_autofree struct model *maps = g_new0(struct model, trace->maps);
    const struct models models = {trace, value_size, maps};
    const uint64_t end = trace->untimed + trace->timed;
    uint64_t digest = 0, events = 0;
    for (uint64_t i = 0; i <= end; i++) {
        for (const struct trace_event *event;
             (event = trace_event_before(trace, events, end)) && event->position == i; events++) {
            const uint64_t term = play_event(&models, event);
            digest += events >= trace->untimed_events ? term : 0;
        }
        const uint64_t term =
            i < end ? play(&models, &trace->operations, i, i - trace->untimed) : 0;
        digest += i >= trace->untimed ? term : 0;
    }
    for (uint32_t map = 0; map < trace->maps; map++) {
        for (guint i = 0; maps[map].entries && i < maps[map].entries->len; i++) {
            const struct model_entry *entry =
                &g_array_index(maps[map].entries, struct model_entry, i);
            if (entry->count)
                digest += trace_entry_term(trace->key_type, map, entry->key,
                                           value_of(&models, entry->count));
        }
        model_clear(&maps[map]);
    }
    return digest;
}
