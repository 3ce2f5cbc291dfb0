/* Loads the chosen part of a trace file: 13 bytes for an operation on a word, and any text. */
#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>

#include "workloads/error.h"
#include "workloads/include/lab_trace.h"
#include "workloads/traces/decoder.h"

struct loader {
    struct decoder decoder;
    struct trace_part part;
    struct trace *trace; /* once the key type is known */
    struct key_set *held_texts;
    uint32_t site; /* the chosen one's place in the file */
    /* In version 1: */
    bool in_file[TRACE_MAP_NUMBERS];
    uint32_t place[TRACE_MAP_NUMBERS]; /* among the trace's maps, from 1 */
    GString *numbers;
};

static void start_trace(struct loader *loader, const struct key_type *key_type)
{
    loader->trace = trace_new(loader->decoder.name, key_type);
    loader->held_texts = key_set_new(KEY_TEXT);
}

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

static void add_event(struct loader *loader, const struct record *record)
{
    struct trace *trace = loader->trace;
    GArray *events = trace->events;
    struct trace_event event = {record->event, trace->operations.keys->len, record->map->slot, 0,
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

/* Version 1 plays several sites together, each a map. */
static bool admit_map(struct loader *loader, const struct live_map *map, GError **error)
{
    const struct key_type *type = map->site->key_type;
    if (!loader->trace)
        start_trace(loader, type);
    if (type != loader->trace->key_type)
        return workload_fail(error,
                             "%s has %s keys in map %d and, from byte %" PRIu64 ", %s keys in map "
                             "%" PRIu64
                             "; a replay takes one type, so choose maps of one type with --map",
                             loader->decoder.name, loader->trace->key_type->name,
                             (int)strtol(loader->numbers->str, NULL, 10),
                             loader->decoder.record_offset, type->name, map->number);
    if (!loader->place[map->number]) {
        g_string_append_printf(loader->numbers, "%s%" PRIu64, loader->trace->maps ? "," : "",
                               map->number);
        loader->place[map->number] = ++loader->trace->maps;
    }
    return true;
}

static bool add_record(struct loader *loader, const struct record *record, GError **error)
{
    uint32_t map = record->map->slot;
    if (loader->decoder.version == LAB_TRACE_VERSION) {
        loader->in_file[record->map->number] = true;
        if (loader->part.skips_map[record->map->number])
            return true;
        if (!admit_map(loader, record->map, error))
            return false;
        map = loader->place[record->map->number] - 1;
    } else if (record->map->site->order != loader->site) {
        return true;
    }
    struct trace *trace = loader->trace;
    if (trace->operations.keys->len + trace->filling.keys->len + trace->events->len >=
        TRACE_MAX_OPERATIONS)
        return workload_fail(
            error,
            "%s has more than %d operations, the limit for one replay; use part of it with --first",
            trace->name, TRACE_MAX_OPERATIONS);
    if (record->kind == RECORD_EVENT) {
        add_event(loader, record);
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
    while (loader->part.first == 0 || decoder->operations < loader->part.first) {
        struct record record;
        if (!decoder_next(decoder, &record, error) ||
            (record.map && !add_record(loader, &record, error)))
            return false;
        if (record.kind == RECORD_END)
            return true;
        if (record.kind == RECORD_START_TIMING && loader->trace) {
            loader->trace->untimed = decoder->operations;
            loader->trace->untimed_events = loader->trace->events->len;
            decoder->has_usable_part = false;
        }
    }
    return true;
}

static bool filters_maps(const struct trace_part *part)
{
    return memchr(part->skips_map, true, sizeof part->skips_map) != NULL;
}

/* A fault in the file is left for the second reading, which knows how much of the site is usable.
 */
static bool choose_site(struct loader *loader, GError **error)
{
    struct decoder *decoder = &loader->decoder;
    if (filters_maps(&loader->part))
        return workload_fail(error, "%s is played by site; give --site in place of --map",
                             decoder->name);
    g_autoptr(GPtrArray) sites = NULL;
    g_autoptr(GError) fault = NULL;
    decoder_survey(decoder, false, &sites, &fault);
    const uint64_t number = MAX(loader->part.site, 1);
    if (number > sites->len && fault)
        return workload_fail(error, "%s", fault->message);
    if (number > sites->len && sites->len > 0)
        return workload_fail(error,
                             "%s has no site %" PRIu64
                             "; choose from 1 to %u, which `lab replay --sites` lists",
                             decoder->name, number, sites->len);
    struct trace_site *site = sites->len ? sites->pdata[number - 1] : NULL;
    if (site && decoder->version == LAB_TRACE_VERSION) {
        memset(loader->part.skips_map, true, sizeof loader->part.skips_map);
        loader->part.skips_map[site->type_id] = false;
    } else if (site) {
        start_trace(loader, site->key_type);
        loader->site = site->order;
        loader->trace->program_ns = decoder->program_ns;
        loader->trace->subject = g_strdup_printf("site %" PRIu64 " (%s)", number, site->name);
        loader->trace->site = g_ptr_array_steal_index(sites, (guint)number - 1);
        g_clear_pointer(&loader->trace->site->free_slots, g_array_unref);
    }
    return decoder_rewind(decoder, error);
}

static bool check_has_work(const struct loader *loader, GError **error)
{
    const char *name = loader->decoder.name;
    g_autoptr(GString) present = g_string_new(NULL);
    bool lacks_a_map = false;
    for (uint32_t map = 0; map < TRACE_MAP_NUMBERS; map++) {
        lacks_a_map |= !loader->part.skips_map[map] && !loader->in_file[map];
        if (loader->in_file[map])
            g_string_append_printf(present, "%s%u", present->len ? "," : "", map);
    }
    if (present->len > 0 && filters_maps(&loader->part) && lacks_a_map &&
        (loader->part.first == 0 || !loader->trace))
        return workload_fail(error, "%s lacks a map that --map names; choose from %s", name,
                             present->str);
    if (!loader->trace)
        return workload_fail(error,
                             "%s has no operations; call lab_trace_integer or lab_trace_text "
                             "beside each use of the map",
                             name);
    if (loader->decoder.operations == 0)
        return workload_fail(
            error,
            "%s has no operations at %s; choose one that `lab replay --sites` shows some for", name,
            loader->trace->subject);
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
    struct loader loader = {.part = *part, .site = UINT32_MAX, .numbers = numbers};
    const bool sound = decoder_open(&loader.decoder, file, name, error) &&
                       ((loader.decoder.version == LAB_TRACE_VERSION && !part->site) ||
                        choose_site(&loader, error)) &&
                       load_records(&loader, error) && check_has_work(&loader, error);
    decoder_clear(&loader.decoder);
    g_clear_pointer(&loader.held_texts, key_set_free);
    g_autoptr(Trace) trace = loader.trace;
    if (!sound)
        return NULL;
    trace->timed = trace->operations.keys->len - trace->untimed;
    if (!trace->subject)
        trace->subject = g_strdup_printf("map%s %s", trace->maps > 1 ? "s" : "", numbers->str);
    return g_steal_pointer(&trace);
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
