/* A replay on model maps. The digest covers what each step saw, and what the maps end with. */
#include "workloads/traces/model.h"

#include <xxhash.h>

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

struct trace_model {
    const struct trace *trace;
    uint64_t value_size;
    struct model *maps;
    uint64_t operations, events; /* that have been played */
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

static uint64_t value_of(const struct trace_model *models, uint64_t count)
{
    return count ? sequence_value_kept(models->value_size, count) : 0;
}

/* Returns what the operation adds to the digest. */
static uint64_t play(const struct trace_model *models, const struct sequence *sequence,
                     uint64_t index, uint64_t position)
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
static uint64_t play_event(struct trace_model *models, const struct trace_event *event)
{
    struct model *model = &models->maps[event->map];
    if (event->kind == EVENT_ITERATE)
        return event->amount >= model->size ? model->size + model->sum : event->amount;
    if (event->kind == EVENT_FILL)
        for (uint32_t i = 0; i < event->amount; i++)
            play(models, &models->trace->filling, event->first + i, 0);
    else if (event->kind == EVENT_TAKE)
        play(models, &models->trace->operations, models->operations++, 0);
    else if (event->kind != EVENT_RESERVE && event->kind != EVENT_DIVERGE)
        model_clear(model);
    return 0;
}

struct trace_model *trace_model_new(const struct trace *trace, uint64_t value_size)
{
    struct trace_model *models = g_new(struct trace_model, 1);
    *models = (struct trace_model){trace, value_size, g_new0(struct model, trace->maps)};
    return models;
}

void trace_model_free(struct trace_model *models)
{
    for (uint32_t map = 0; map < models->trace->maps; map++)
        model_clear(&models->maps[map]);
    g_free(models->maps);
    g_free(models);
}

bool trace_model_step(struct trace_model *models, struct model_step *step)
{
    const struct trace *trace = models->trace;
    const uint64_t end = trace->untimed + trace->timed, position = models->operations;
    const struct trace_event *event = trace_event_before(trace, models->events, end);
    *step = (struct model_step){event && event->position == position ? event : NULL,
                                (uint32_t)position};
    if (!step->event && position == end)
        return false;
    step->map =
        step->event ? event->map : g_array_index(trace->operations.maps, uint32_t, position);
    step->size_before = models->maps[step->map].size;
    if (step->event) {
        step->is_timed = models->events++ >= trace->untimed_events;
        step->term = play_event(models, event);
    } else {
        step->is_timed = models->operations++ >= trace->untimed;
        step->term = play(models, &trace->operations, position, position - trace->untimed);
    }
    step->size_after = models->maps[step->map].size;
    return true;
}

uint64_t trace_digest(const struct trace *trace, uint64_t value_size)
{
    g_autoptr(TraceModel) models = trace_model_new(trace, value_size);
    uint64_t digest = 0;
    for (struct model_step step; trace_model_step(models, &step);) {
        if (step.event && step.event->kind == EVENT_DIVERGE)
            return digest;
        digest += step.is_timed ? step.term : 0;
    }
    for (uint32_t map = 0; map < trace->maps; map++) {
        const GArray *entries = models->maps[map].entries;
        for (guint i = 0; entries && i < entries->len; i++) {
            const struct model_entry *entry = &g_array_index(entries, struct model_entry, i);
            if (entry->count)
                digest += trace_entry_term(trace->key_type, map, entry->key,
                                           value_of(models, entry->count));
        }
    }
    return digest;
}
