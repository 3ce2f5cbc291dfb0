/* Loads the chosen part of a trace file: 13 bytes for an operation on a word, and any text. */
#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

#include "workloads/error.h"
#include "workloads/traces/selection.h"

struct loader {
    struct decoder decoder;
    struct selection selection;
    struct trace *trace;                 /* once the key type is known */
    const struct trace_site *first_site; /* which gave it */
    struct key_set *held_texts;
    GString *numbers; /* of the numbered maps, as they come */
};

static uint64_t keep_text(struct loader *loader, const struct record *record)
{
    const struct text_key *key = &record->key;
    if (record->operation == OPERATION_FIND || record->operation == OPERATION_ERASE ||
        key_set_has(loader->held_texts, &key))
        return text_store_add(loader->trace->passing, *key);
    const uint64_t word = text_store_add(loader->trace->held, *key);
    key_set_add(loader->held_texts, &word);
    return word;
}

static void add_key(struct loader *loader, struct sequence *sequence, uint32_t map,
                    const struct record *record)
{
    const bool is_text = loader->trace->key_type == KEY_TEXT;
    const uint64_t text = is_text ? keep_text(loader, record) : 0;
    sequence_add_to_map(sequence, map, record->operation,
                        is_text ? (const void *)&text : record->key.data);
}

static void add_event(struct loader *loader, uint32_t map, const struct record *record)
{
    struct trace *trace = loader->trace;
    GArray *events = trace->events;
    struct trace_event event = {record->event, trace->operations.keys->len, map, 0,
                                (uint32_t)MIN(record->amount, UINT32_MAX)};
    trace->maps = MAX(trace->maps, event.map + 1);
    if (event.kind == EVENT_RESERVE && event.amount == 0)
        return;
    if (event.kind == EVENT_FILL) {
        event.first = trace->filling.keys->len;
        event.amount = 1;
        struct record insertion = *record;
        insertion.operation = OPERATION_INSERT;
        add_key(loader, &trace->filling, event.map, &insertion);
        struct trace_event *last = events->len > trace->untimed_events
                                       ? &g_array_index(events, struct trace_event, events->len - 1)
                                       : NULL;
        if (last && last->kind == EVENT_FILL && last->position == event.position &&
            last->map == event.map) {
            last->amount++;
            return;
        }
    }
    g_array_append_vals(events, &event, 1);
}

static bool admit_key_type(struct loader *loader, const struct trace_site *site, GError **error)
{
    if (!loader->trace) {
        loader->trace = trace_new(loader->decoder.name, site->key_type);
        loader->held_texts = key_set_new(KEY_TEXT);
        loader->first_site = site;
    }
    const struct trace_site *first = loader->first_site;
    return site->key_type == first->key_type ||
           workload_fail(error,
                         "%s has %s keys in %s and %s keys in %s; a replay takes one type, so "
                         "choose sites of one type with --site",
                         loader->decoder.name, first->key_type->name, first->name,
                         site->key_type->name, site->name);
}

static bool add_record(struct loader *loader, const struct record *record, GError **error)
{
    const struct trace_site *site = record->map->site;
    const bool is_numbered = loader->decoder.has_numbered_maps;
    uint32_t map;
    if (is_numbered && record->kind == RECORD_EVENT) /* a replay makes these maps beforehand */
        return true;
    if (!selection_place(&loader->selection, site, &map))
        return true;
    if (!admit_key_type(loader, site, error))
        return false;
    if (!is_numbered)
        map += record->map->slot;
    else if (map == loader->trace->maps)
        g_string_append_printf(loader->numbers, "%s%" PRIu64, loader->trace->maps++ ? "," : "",
                               site->type_id);
    struct trace *trace = loader->trace;
    if (trace->operations.keys->len + trace->filling.keys->len + trace->events->len >=
        TRACE_MAX_OPERATIONS)
        return workload_fail(
            error,
            "%s has more than %d operations, the limit for one replay; use part of it with --first",
            trace->name, TRACE_MAX_OPERATIONS);
    if (record->kind == RECORD_EVENT) {
        add_event(loader, map, record);
        return true;
    }
    add_key(loader, &trace->operations, map, record);
    loader->decoder.operations++;
    loader->decoder.has_usable_part = true;
    return true;
}

static bool load_records(struct loader *loader, GError **error)
{
    struct decoder *decoder = &loader->decoder;
    const uint64_t first = loader->selection.part->first;
    while (first == 0 || decoder->operations < first) {
        struct record record;
        if (!decoder_next(decoder, &record, error) ||
            (record.map && !add_record(loader, &record, error)))
            return false;
        if (record.kind == RECORD_END)
            return selection_check_names(&loader->selection, decoder->name, error);
        if (record.kind == RECORD_START_TIMING && loader->trace) {
            loader->trace->untimed = decoder->operations;
            loader->trace->untimed_events = loader->trace->events->len;
            decoder->has_usable_part = false;
        }
    }
    return true;
}

static bool check_has_work(const struct loader *loader, GError **error)
{
    const char *name = loader->decoder.name, *subject = loader->selection.subject;
    if (loader->decoder.operations == 0 && !subject)
        return decoder_fail_empty(&loader->decoder, error);
    if (loader->decoder.operations == 0)
        return workload_fail(
            error,
            "%s has no operations at %s; choose one that `lab replay --sites` shows some for", name,
            subject);
    return loader->decoder.has_usable_part ||
           workload_fail(error,
                         "%s has no operations after its last lab_trace_start_timing, so there is "
                         "nothing to time; move that call earlier",
                         name);
}

static struct trace *read_file(gzFile file, const char *name, const struct trace_part *part,
                               GError **error)
{
    g_autoptr(GString) numbers = g_string_new(NULL);
    struct loader loader = {.numbers = numbers};
    struct selection *selection = &loader.selection;
    const bool sound = decoder_open(&loader.decoder, file, name, error) &&
                       selection_make(selection, part, &loader.decoder, error) &&
                       load_records(&loader, error) && check_has_work(&loader, error);
    g_autoptr(Trace) trace = loader.trace;
    if (sound) {
        trace->timed = trace->operations.keys->len - trace->untimed;
        trace->program_ns = selection->program_ns;
        trace->site = g_steal_pointer(&selection->site);
        trace->subject =
            trace->site ? g_steal_pointer(&selection->subject)
                        : g_strdup_printf("map%s %s", trace->maps > 1 ? "s" : "", numbers->str);
    }
    selection_clear(selection);
    decoder_clear(&loader.decoder);
    g_clear_pointer(&loader.held_texts, key_set_free);
    return sound ? g_steal_pointer(&trace) : NULL;
}

struct trace *trace_read(const char *path, const struct trace_part *part, GError **error)
{
    return read_file(gzopen(path, "rbe"), path, part, error);
}

struct trace *trace_parse(const char *name, const void *bytes, size_t size,
                          const struct trace_part *part, GError **error)
{
    const int memory = memfd_create("lab-trace", MFD_CLOEXEC);
    gzFile file = pwrite(memory, bytes, size, 0) == (ssize_t)size ? gzdopen(memory, "rb") : NULL;
    if (!file && memory >= 0)
        close(memory);
    return read_file(file, name, part, error);
}
