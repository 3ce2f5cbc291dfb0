#include "workloads/job_file.h"

#include "workloads/traces/trace.h"

/* The keys' bytes. Text keys become numbers, which the texts' lengths and bytes follow. */
#define ARRAY "(ayatay)"
#define PATTERN "(ayuuat)"
#define KEYS "(ayuts" ARRAY ")"
#define SEQUENCE "(ayay" ARRAY ")"
#define TRACE "(ayaysutttay" SEQUENCE SEQUENCE ")"
#define JOB_FILE "(sttttaum" PATTERN "m" KEYS "m" KEYS "m" TRACE ")"

struct job_file {
    const struct workload *workload;
    struct inputs inputs; /* which point to these */
    struct pattern *pattern;
    struct keys *keys, *misses;
    struct trace *trace;
};

static struct keys *share_keys(const struct keys *keys)
{
    struct keys *share = g_memdup2(keys, sizeof *keys);
    share->description = g_strdup(keys->description);
    g_array_ref(keys->array);
    if (keys->texts)
        text_store_ref(keys->texts);
    return share;
}

struct job_file *job_file_new(const struct workload *workload, const struct inputs *inputs)
{
    struct job_file *job_file = g_new(struct job_file, 1);
    const uint32_t needs = workload->needs;
    *job_file = (struct job_file){
        .workload = workload,
        .inputs = *inputs,
        .pattern = needs & NEEDS_PATTERN ? pattern_share(inputs->pattern) : NULL,
        .keys = needs & NEEDS_KEYS ? share_keys(inputs->keys) : NULL,
        .misses = inputs->misses ? share_keys(inputs->misses) : NULL,
        .trace = needs & NEEDS_TRACE ? trace_prefix(inputs->trace, inputs->trace->timed) : NULL,
    };
    return job_file;
}

void job_file_free(struct job_file *job_file)
{
    g_clear_pointer(&job_file->pattern, pattern_free);
    g_clear_pointer(&job_file->keys, keys_free);
    g_clear_pointer(&job_file->misses, keys_free);
    g_clear_pointer(&job_file->trace, trace_free);
    g_free(job_file);
}

static GVariant *pack_array(const GArray *words)
{
    return g_variant_new_fixed_array(G_VARIANT_TYPE_UINT64, words->data, words->len,
                                     sizeof(uint64_t));
}

static GVariant *pack_bytes(const void *bytes, size_t count)
{
    return g_variant_new_fixed_array(G_VARIANT_TYPE_BYTE, bytes, count, 1);
}

static int compare_words(const void *a, const void *b)
{
    const uint64_t *left = a, *right = b;
    return (*left > *right) - (*left < *right);
}

/* Texts go in the order of their addresses, so that neighbours in memory stay neighbours. */
static GVariant *pack_key_array(const GArray *keys, const struct key_type *type)
{
    g_autoptr(GArray) packed = g_array_copy((GArray *)keys), addresses = key_array_new(KEY_TEXT),
                      lengths = g_array_new(false, false, sizeof(uint64_t));
    g_autoptr(GString) bytes = g_string_new(NULL);
    g_autoptr(KeySet) seen = key_set_new(KEY_INTEGER), numbers = key_set_new(KEY_INTEGER);
    for (guint i = 0; type == KEY_TEXT && i < keys->len; i++)
        key_set_collect(seen, key_at(keys, i), NULL, addresses);
    g_array_sort(addresses, compare_words);
    for (guint i = 0; i < addresses->len; i++) {
        const struct text_key *text = key_text_at(addresses, i);
        key_set_add(numbers, key_at(addresses, i));
        g_array_append_vals(lengths, &text->length, 1);
        g_string_append_len(bytes, (const char *)text->data, (gssize)text->length);
    }
    for (guint i = 0; type == KEY_TEXT && i < keys->len; i++)
        g_array_index(packed, uint64_t, i) = key_set_number(numbers, key_at(keys, i));
    return g_variant_new("(@ay@at@ay)", pack_bytes(packed->data, (size_t)packed->len * type->size),
                         pack_array(lengths), pack_bytes(bytes->str, bytes->len));
}

static const void *elements_of(GVariant *tuple, size_t child, size_t element_size, size_t *count)
{
    g_autoptr(GVariant) array = g_variant_get_child_value(tuple, child);
    return g_variant_get_fixed_array(array, count, element_size); /* the file's bytes outlive it */
}

static void unpack_key_array(GVariant *packed, GArray *keys, struct text_store *texts)
{
    size_t key_bytes, text_count, byte_count;
    const void *data = elements_of(packed, 0, 1, &key_bytes);
    const uint64_t *lengths = elements_of(packed, 1, sizeof *lengths, &text_count);
    const uint8_t *bytes = elements_of(packed, 2, 1, &byte_count);
    g_array_append_vals(keys, data, (guint)(key_bytes / g_array_get_element_size(keys)));
    g_autofree uint64_t *addresses = g_new(uint64_t, text_count);
    for (size_t i = 0, at = 0; i < text_count; at += lengths[i++])
        addresses[i] = text_store_add(
            texts, (struct text_key){bytes ? bytes + at : (const uint8_t *)"", lengths[i]});
    for (guint i = 0; text_count > 0 && i < keys->len; i++)
        g_array_index(keys, uint64_t, i) = addresses[g_array_index(keys, uint64_t, i)];
}

static GVariant *pack_pattern(const struct pattern *pattern)
{
    return g_variant_new("(^ayuu@at)", pattern->name, pattern->rule.birth, pattern->rule.survival,
                         pack_array(pattern->cells));
}

static struct pattern *unpack_pattern(GVariant *packed)
{
    const char *name;
    struct rule rule;
    size_t count;
    g_variant_get(packed, "(^&ayuu*)", &name, &rule.birth, &rule.survival, NULL);
    const uint64_t *cells = elements_of(packed, 3, sizeof *cells, &count);
    struct pattern *pattern = pattern_new(name);
    pattern->rule = rule;
    g_array_append_vals(pattern->cells, cells, (guint)count);
    return pattern;
}

static GVariant *pack_keys(const struct keys *keys)
{
    return g_variant_new("(^ayuts*)", keys->description, keys->shape, keys->seed, keys->type->name,
                         pack_key_array(keys->array, keys->type));
}

static struct keys *unpack_keys(GVariant *packed)
{
    char *description;
    g_autofree char *type = NULL;
    uint32_t shape;
    uint64_t seed;
    g_autoptr(GVariant) array = NULL;
    g_variant_get(packed, "(^ayuts*)", &description, &shape, &seed, &type, &array);
    struct keys *keys = keys_empty(key_type_named(type, NULL), seed);
    keys->description = description;
    keys->shape = (enum key_shape)shape;
    unpack_key_array(array, keys->array, keys->texts);
    return keys;
}

static GVariant *pack_elements(const GArray *array)
{
    return pack_bytes(array->data, (size_t)array->len * g_array_get_element_size((GArray *)array));
}

static void unpack_elements(GVariant *tuple, size_t child, GArray *array)
{
    size_t bytes;
    const void *data = elements_of(tuple, child, 1, &bytes);
    g_array_append_vals(array, data, (guint)(bytes / g_array_get_element_size(array)));
}

static GVariant *pack_sequence(const struct sequence *sequence, const struct key_type *type)
{
    return g_variant_new("(***)", pack_bytes(sequence->kinds->data, sequence->kinds->len),
                         pack_elements(sequence->maps), pack_key_array(sequence->keys, type));
}

static void unpack_sequence(GVariant *tuple, size_t child, struct sequence *sequence,
                            struct text_store *texts)
{
    g_autoptr(GVariant) packed = g_variant_get_child_value(tuple, child),
                        keys = g_variant_get_child_value(packed, 2);
    unpack_elements(packed, 0, (GArray *)sequence->kinds);
    unpack_elements(packed, 1, sequence->maps);
    unpack_key_array(keys, sequence->keys, texts);
}

static GVariant *pack_trace(const struct trace *trace)
{
    return g_variant_new("(^ay^aysuttt***)", trace->name, trace->subject, trace->key_type->name,
                         trace->maps, trace->untimed, trace->timed, trace->untimed_events,
                         pack_elements(trace->events),
                         pack_sequence(&trace->operations, trace->key_type),
                         pack_sequence(&trace->filling, trace->key_type));
}

static struct trace *unpack_trace(GVariant *packed)
{
    g_autofree char *name = NULL, *type = NULL;
    g_variant_get(packed, "(^ay*suttt***)", &name, NULL, &type, NULL, NULL, NULL, NULL, NULL, NULL,
                  NULL);
    struct trace *trace = trace_new(name, key_type_named(type, NULL));
    g_variant_get(packed, "(*^aysuttt***)", NULL, &trace->subject, NULL, &trace->maps,
                  &trace->untimed, &trace->timed, &trace->untimed_events, NULL, NULL, NULL);
    unpack_elements(packed, 7, trace->events);
    unpack_sequence(packed, 8, &trace->operations, trace->held);
    unpack_sequence(packed, 9, &trace->filling, trace->held);
    return trace;
}

bool job_file_save(const struct job_file *job_file, const char *path, GError **error)
{
    const struct inputs *inputs = &job_file->inputs;
    g_autoptr(GVariant) packed = g_variant_ref_sink(g_variant_new(
        "(stttt@aum@" PATTERN "m@" KEYS "m@" KEYS "m@" TRACE ")", job_file->workload->name,
        inputs->seed, inputs->generations, inputs->operations, inputs->size,
        g_variant_new_fixed_array(G_VARIANT_TYPE_UINT32, inputs->mix, MIX_SHARES, sizeof(uint32_t)),
        job_file->pattern ? pack_pattern(job_file->pattern) : NULL,
        job_file->keys ? pack_keys(job_file->keys) : NULL,
        job_file->misses ? pack_keys(job_file->misses) : NULL,
        job_file->trace ? pack_trace(job_file->trace) : NULL));
    return g_file_set_contents(path, g_variant_get_data(packed), (gssize)g_variant_get_size(packed),
                               error);
}

struct job *job_file_load_job(const char *path, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, error);
    if (!file)
        return NULL;
    g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
    g_autoptr(GVariant) packed =
        g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(JOB_FILE), bytes, true));
    g_autoptr(GVariant) packed_pattern = NULL, packed_keys = NULL, packed_misses = NULL,
                        packed_trace = NULL;
    const char *workload;
    struct inputs inputs = {0};
    g_variant_get(packed, "(&stttt*m*m*m*m*)", &workload, &inputs.seed, &inputs.generations,
                  &inputs.operations, &inputs.size, NULL, &packed_pattern, &packed_keys,
                  &packed_misses, &packed_trace);
    size_t shares;
    memcpy(inputs.mix, elements_of(packed, 5, sizeof(uint32_t), &shares), sizeof inputs.mix);
    g_autoptr(Pattern) pattern = packed_pattern ? unpack_pattern(packed_pattern) : NULL;
    g_autoptr(Keys) keys = packed_keys ? unpack_keys(packed_keys) : NULL;
    g_autoptr(Keys) misses = packed_misses ? unpack_keys(packed_misses) : NULL;
    g_autoptr(Trace) trace = packed_trace ? unpack_trace(packed_trace) : NULL;
    inputs.pattern = pattern;
    inputs.keys = keys;
    inputs.misses = misses;
    inputs.trace = trace;
    return job_new(workload_named(workload), &inputs, error);
}
