#include "lab/options/trace.h"

#include "lab/error.h"

const struct flag_group trace_flags = {
    "Trace",
    (const struct flag[]){
        {"trace", "FILE", "operations recorded with lab_trace.h or lab life --record", NULL},
        {"map", "LIST", "the numbers of the maps to play (default: all, interleaved)", NULL},
        {"first", "N", "play only the first N operations, even of a truncated trace", NULL},
        {0},
    },
};

const char *trace_path(const struct arguments *arguments)
{
    return arguments_text(arguments, "trace", arguments->operands[0]);
}

static bool part_from_flags(const struct arguments *arguments, struct trace_part *part,
                            GError **error)
{
    *part = (struct trace_part){0};
    if (!arguments_number(arguments, "first", 1, TRACE_MAX_OPERATIONS, &part->first, error))
        return false;
    if (g_str_equal(arguments_text(arguments, "map", "all"), "all"))
        return true;
    memset(part->skips_map, true, sizeof part->skips_map);
    g_auto(GStrv) items = arguments_list(arguments, "map", NULL);
    for (char **item = items; *item; item++) {
        uint64_t map;
        if (!parse_number("map", *item, 0, TRACE_MAP_NUMBERS - 1, &map, error))
            return false;
        part->skips_map[map] = false;
    }
    return true;
}

bool trace_settle_flags(const struct arguments *arguments, GError **error)
{
    const char *path = trace_path(arguments);
    if (g_strv_length(arguments->operands) + arguments_has(arguments, "trace") > 1)
        return usage_fail(error, "more than one trace is given; give one for each run");
    if (!path && (arguments_has(arguments, "map") || arguments_has(arguments, "first")))
        return usage_fail(error, "--map and --first choose part of a trace; give --trace too");
    struct trace_part part;
    if (!part_from_flags(arguments, &part, error))
        return false;
    /* A pipe can be read only once. */
    if (!path || arguments_has(arguments, "key-type") || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return true;
    part.first = 1;
    g_autoptr(Trace) start = trace_read(path, &part, error);
    if (start && start->key_type == KEY_TEXT)
        g_hash_table_insert(arguments->values, g_strdup("key-type"), g_strdup("text"));
    return start != NULL;
}

static bool check_key_type(const struct arguments *arguments, const struct trace *trace,
                           GError **error)
{
    const char *type = key_type_choices[trace->key_type].name;
    return g_str_equal(arguments_text(arguments, "key-type", "integer"), type) ||
           usage_fail(error, "%s has %s keys; give --key-type=%s", trace->name, type, type);
}

struct trace *trace_from_flags(const struct arguments *arguments, GError **error)
{
    struct trace_part part;
    if (!trace_path(arguments)) {
        g_set_error(error, LAB_ERROR, EXIT_USAGE,
                    "a replay needs a trace; give --trace=FILE, recorded with lab_trace.h or "
                    "`lab life --record=FILE`");
        return NULL;
    }
    if (!part_from_flags(arguments, &part, error))
        return NULL;
    g_autoptr(Trace) trace = trace_read(trace_path(arguments), &part, error);
    return trace && check_key_type(arguments, trace, error) ? g_steal_pointer(&trace) : NULL;
}
