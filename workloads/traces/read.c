/* Streams a trace file into memory: nine bytes for an operation, and the text of its key if any. */
#include <errno.h>
#include <inttypes.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include "workloads/error.h"
#include "workloads/include/lab_trace.h"
#include "workloads/traces/trace.h"

static const char LETTERS[] = {
    [OPERATION_FIND] = LAB_TRACE_FIND,
    [OPERATION_INSERT] = LAB_TRACE_INSERT,
    [OPERATION_UPDATE] = LAB_TRACE_UPDATE,
    [OPERATION_ERASE] = LAB_TRACE_ERASE,
};

struct reader {
    gzFile file;
    struct trace *trace;
    uint64_t offset, record_offset;
    bool in_file[TRACE_MAP_NUMBERS];
    uint8_t place[TRACE_MAP_NUMBERS]; /* in the trace's map_numbers, from 1 */
    GByteArray *text;                 /* of the current record */
    struct key_set *held_texts;
};

struct record {
    enum operation operation;
    const struct key_type *key_type;
    uint8_t map;
    uint64_t number; /* an integer key, or the length of a text */
};

static bool take(struct reader *reader, void *bytes, uint32_t size)
{
    const int got = size ? gzread(reader->file, bytes, size) : 0;
    reader->offset += (uint64_t)MAX(got, 0);
    return got == (int)size;
}

/* Fails with where the trace stops being sound, and how to use what comes before that. */
static bool fail_here(const struct reader *reader, const char *what, const char *why,
                      GError **error)
{
    const guint read = reader->trace->operations.keys->len;
    g_autofree char *remedy = read > reader->trace->untimed
                                  ? g_strdup_printf(", or give --first=%u to use those", read)
                                  : g_strdup("");
    return workload_fail(
        error, "%s %s byte %" PRIu64 ", after %u operation%s: %s; record it again%s",
        reader->trace->name, what, reader->record_offset, read, read == 1 ? "" : "s", why, remedy);
}

static bool fail_short(const struct reader *reader, GError **error)
{
    int code;
    gzerror(reader->file, &code);
    if (code == Z_ERRNO)
        return workload_fail(error, "cannot read %s: %s", reader->trace->name, g_strerror(errno));
    if (code != Z_OK && code != Z_BUF_ERROR)
        return fail_here(reader, "is damaged near", "its gzip data is corrupt", error);
    const bool in_record = reader->offset > reader->record_offset;
    return fail_here(reader, in_record ? "is truncated in the record at" : "is truncated at",
                     "it has no end mark, so its program stopped before lab_trace_close or the "
                     "file was cut short",
                     error);
}

static bool read_header(struct reader *reader, GError **error)
{
    const char *name = reader->trace->name;
    char magic[sizeof LAB_TRACE_MAGIC - 1] = {0};
    uint32_t version;
    const bool whole = take(reader, magic, sizeof magic);
    if (memcmp(magic, LAB_TRACE_MAGIC, reader->offset) != 0)
        return workload_fail(error,
                             "%s is not a trace, or was changed by being copied as text; record "
                             "one with lab_trace.h or `lab life --record`, and give a list of keys "
                             "as --keys",
                             name);
    if (!whole || !take(reader, &version, sizeof version))
        return fail_short(reader, error);
    return GUINT32_FROM_LE(version) == LAB_TRACE_VERSION ||
           workload_fail(error,
                         "%s is a trace of version %u, and this lab reads version %d; use a newer "
                         "lab",
                         name, GUINT32_FROM_LE(version), LAB_TRACE_VERSION);
}

static bool read_record(struct reader *reader, char letter, struct record *record, GError **error)
{
    const char *known = memchr(LETTERS, g_ascii_tolower(letter), sizeof LETTERS);
    if (!known)
        return fail_here(reader, "is damaged at", "no record starts like this", error);
    const bool is_text = g_ascii_isupper(letter);
    uint8_t fields[1 + sizeof(uint64_t)] = {0};
    if (!take(reader, fields, 1 + (is_text ? sizeof(uint32_t) : sizeof(uint64_t))))
        return fail_short(reader, error);
    *record = (struct record){(enum operation)(known - LETTERS), is_text ? KEY_TEXT : KEY_INTEGER,
                              fields[0], 0};
    memcpy(&record->number, fields + 1, sizeof record->number);
    record->number = GUINT64_FROM_LE(record->number);
    if (!is_text)
        return true;
    if (record->number > LAB_TRACE_MAX_TEXT)
        return fail_here(reader, "is damaged at",
                         "the key is longer than " G_STRINGIFY(LAB_TRACE_MAX_TEXT) " bytes", error);
    g_byte_array_set_size(reader->text, (guint)record->number);
    return take(reader, reader->text->data, reader->text->len) || fail_short(reader, error);
}

static uint64_t keep_text(struct reader *reader, enum operation operation)
{
    const struct text_key text = {reader->text->data, reader->text->len}, *key = &text;
    if (operation == OPERATION_FIND || operation == OPERATION_ERASE ||
        key_set_has(reader->held_texts, &key))
        return text_store_add(reader->trace->passing, text);
    const uint64_t word = text_store_add(reader->trace->held, text);
    key_set_add(reader->held_texts, &word);
    return word;
}

static bool admit_map(struct reader *reader, const struct record *record, GError **error)
{
    struct trace *trace = reader->trace;
    if (trace->maps == 0)
        trace->key_type = record->key_type;
    if (record->key_type != trace->key_type)
        return workload_fail(error,
                             "%s has %s keys in map %u and, from byte %" PRIu64 ", %s keys in map "
                             "%u; a replay takes one type, so choose maps of one type with --map",
                             trace->name, trace->key_type->name, trace->map_numbers[0],
                             reader->record_offset, record->key_type->name, record->map);
    if (reader->place[record->map])
        return true;
    if (trace->maps == TRACE_MAX_MAPS)
        return workload_fail(error,
                             "%s has more than %d maps, the limit for one replay; choose some with "
                             "--map",
                             trace->name, TRACE_MAX_MAPS);
    trace->map_numbers[trace->maps++] = record->map;
    reader->place[record->map] = (uint8_t)trace->maps;
    return true;
}

static bool add_record(struct reader *reader, const struct record *record, GError **error)
{
    struct sequence *operations = &reader->trace->operations;
    reader->in_file[record->map] = true;
    if (reader->trace->part.skips_map[record->map])
        return true;
    if (operations->keys->len == TRACE_MAX_OPERATIONS)
        return workload_fail(error,
                             "%s has more than %d operations, the limit for one replay; use part "
                             "of it with --first or --map",
                             reader->trace->name, TRACE_MAX_OPERATIONS);
    if (!admit_map(reader, record, error))
        return false;
    const uint64_t key =
        record->key_type == KEY_TEXT ? keep_text(reader, record->operation) : record->number;
    sequence_add_to_map(operations, reader->place[record->map] - 1U, record->operation, &key);
    return true;
}

/* Reading on to the end of the file also makes zlib check a gzip file's CRC. */
static bool read_end(struct reader *reader, GError **error)
{
    int code;
    reader->record_offset = reader->offset;
    if (gzgetc(reader->file) >= 0)
        return fail_here(reader, "is damaged at",
                         "more follows its end mark, as when a forked process shares the file",
                         error);
    gzerror(reader->file, &code);
    return code == Z_OK || fail_here(reader, "is damaged near", "its gzip data is corrupt", error);
}

static bool read_records(struct reader *reader, GError **error)
{
    const GArray *keys = reader->trace->operations.keys;
    while (reader->trace->part.first == 0 || keys->len < reader->trace->part.first) {
        char letter;
        struct record record = {0};
        reader->record_offset = reader->offset;
        if (!take(reader, &letter, 1))
            return fail_short(reader, error);
        if (letter == LAB_TRACE_END)
            return read_end(reader, error);
        if (letter == LAB_TRACE_START_TIMING)
            reader->trace->untimed = keys->len;
        else if (!read_record(reader, letter, &record, error) ||
                 !add_record(reader, &record, error))
            return false;
    }
    return true;
}

static bool check_has_work(const struct reader *reader, GError **error)
{
    const struct trace *trace = reader->trace;
    g_autoptr(GString) present = g_string_new(NULL);
    bool filters = false, lacks_a_map = false;
    for (uint32_t map = 0; map < TRACE_MAP_NUMBERS; map++) {
        filters |= reader->trace->part.skips_map[map];
        lacks_a_map |= !reader->trace->part.skips_map[map] && !reader->in_file[map];
        if (reader->in_file[map])
            g_string_append_printf(present, "%s%u", present->len ? "," : "", map);
    }
    if (present->len == 0)
        return workload_fail(error,
                             "%s has no operations; call lab_trace_integer or lab_trace_text "
                             "beside each use of the map",
                             trace->name);
    if (filters && lacks_a_map && (reader->trace->part.first == 0 || trace->maps == 0))
        return workload_fail(error, "%s lacks a map that --map names; choose from %s", trace->name,
                             present->str);
    return trace->timed > 0 ||
           workload_fail(error,
                         "%s has no operations after its last lab_trace_start_timing, so there is "
                         "nothing to time; move that call earlier",
                         trace->name);
}

/* Takes over the file, which is NULL, with errno set, if it did not open. */
static struct trace *read_file(gzFile file, const char *name, const struct trace_part *part,
                               GError **error)
{
    if (!file) {
        g_set_error(error, WORKLOAD_ERROR, 0, "cannot open the trace %s: %s", name,
                    g_strerror(errno));
        return NULL;
    }
    g_autoptr(Trace) trace = g_new(struct trace, 1);
    *trace = (struct trace){.name = g_strdup(name),
                            .part = *part,
                            .operations = sequence_new(KEY_INTEGER),
                            .held = text_store_new(),
                            .passing = text_store_new()};
    g_autoptr(GByteArray) text = g_byte_array_sized_new(1);
    g_autoptr(KeySet) held_texts = key_set_new(KEY_TEXT);
    struct reader reader = {.file = file, .trace = trace, .text = text, .held_texts = held_texts};
    const bool sound = read_header(&reader, error) && read_records(&reader, error);
    gzclose(file);
    trace->timed = trace->operations.keys->len - trace->untimed;
    return sound && check_has_work(&reader, error) ? g_steal_pointer(&trace) : NULL;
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
