#include "lab/experiment/sources.h"

#include <string.h>

#include "lab/error.h"
#include "lab/life/life.h"
#include "workloads/keys/file.h"

static struct pattern *find_pattern(const struct sources *sources, const struct reading *reading,
                                    uint64_t seed, GError **error)
{
    const uint64_t side = sources->soup_side;
    if (sources->pattern_file)
        return pattern_read(sources->pattern_file, reading, error);
    if (side == 0)
        return pattern_builtin(sources->builtin_pattern ? sources->builtin_pattern
                                                        : builtin_patterns[0].name);
    if (cell_limit_allows(reading->cell_limit, side * side * SOUP_PERCENT / 100, error))
        return pattern_soup(sources->soup_side, seed);
    g_prefix_error(error, "soup:%u: ", sources->soup_side);
    return NULL;
}

static struct pattern *load_pattern(const struct sources *sources, uint64_t seed, GError **error)
{
    const struct reading reading = sources->reading ? *sources->reading : DEFAULT_READING;
    struct pattern *pattern = find_pattern(sources, &reading, seed, error);
    if (!pattern)
        return NULL;
    if (reading.rule)
        pattern->rule = *reading.rule;
    pattern->limit = reading.cell_limit;
    pattern->watcher = life_progress_new(sources->suggests_engine);
    return pattern;
}

static struct keys *load_keys(const struct sources *sources, const struct inputs *inputs,
                              enum key_type type, GError **error)
{
    if (sources->key_file)
        return key_file_read(sources->key_file, type, inputs->seed, error);
    if (sources->keys_of_trace)
        return trace_keys(inputs->trace, inputs->seed);
    struct keys *keys =
        keys_new(sources->keys, inputs->pattern, inputs->generations, inputs->seed, error);
    if (keys && type == KEY_TEXT)
        keys_spell_out(keys);
    return keys;
}

static bool load_trace(struct inputs *inputs, const struct sources *sources, enum key_type key_type,
                       GError **error)
{
    if (!sources->trace_file)
        return usage_fail(error, "a replay needs a trace; give --trace=FILE, recorded with "
                                 "lab_trace.h or `lab life --record=FILE`");
    const struct trace *trace = inputs->trace =
        trace_read(sources->trace_file, &sources->trace_part, error);
    if (!trace)
        return false;
    const char *type = key_type_choices[trace->key_type].name;
    return trace->key_type == key_type ||
           usage_fail(error, "%s has %s keys; give --key-type=%s", trace->name, type, type);
}

bool inputs_load(struct inputs *inputs, const struct sources *sources, enum key_type key_type,
                 uint64_t seed, uint32_t needs, GError **error)
{
    *inputs = (struct inputs){.seed = seed,
                              .generations = sources->generations,
                              .operations = sources->operations,
                              .size = sources->size};
    memcpy(inputs->mix, sources->mix, sizeof inputs->mix);
    if (key_type == KEY_TEXT && needs & NEEDS_PATTERN)
        return usage_fail(error, "Life's keys are cells, so it cannot run with --key-type=text; "
                                 "use the kernels, as in `lab compare --on=hash,table`");
    if ((needs & NEEDS_TRACE || sources->trace_file) &&
        !load_trace(inputs, sources, key_type, error))
        return false;
    inputs->pattern = load_pattern(sources, seed, error);
    if (!inputs->pattern || !(needs & NEEDS_KEYS))
        return inputs->pattern != NULL;
    inputs->keys = load_keys(sources, inputs, key_type, error);
    return inputs->keys != NULL;
}

void inputs_clear(struct inputs *inputs)
{
    g_clear_pointer((struct pattern **)&inputs->pattern, pattern_free);
    g_clear_pointer((struct keys **)&inputs->keys, keys_free);
    g_clear_pointer((struct trace **)&inputs->trace, trace_free);
}

struct job *job_from_sources(const struct workload *workload, const struct sources *sources,
                             enum key_type key_type, uint64_t seed, GError **error)
{
    g_auto(Inputs) inputs = {0};
    return inputs_load(&inputs, sources, key_type, seed, workload->needs, error)
               ? job_new(workload, &inputs, error)
               : NULL;
}
