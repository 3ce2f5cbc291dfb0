/* The flags that choose a trace, and the part of it to play. */
#include "lab/options/options.h"

const struct flag_group trace_flags = {
    "Trace",
    .flags =
        (const struct flag[]){
            {"trace", "FILE", "operations from lab record, lab_trace.h or lab life --record", NULL},
            {"site", "N", "the site to play (default 1, the busiest)", NULL},
            {"map", "LIST", "in a trace of version 1, the maps to play (default: all, interleaved)",
             NULL},
            {"first", "N", "play only the first N operations, even of a truncated trace", NULL},
            {0},
        },
};

static bool read_part(struct trace_part *part, const struct arguments *arguments, GError **error)
{

    if (!arguments_number(arguments, "first", 1, TRACE_MAX_OPERATIONS, &part->first, error) ||
        !arguments_number(arguments, "site", 1, UINT32_MAX, &part->site, error))
        return false;
    if (part->site && arguments_has(arguments, "map"))
        return usage_fail(error, "--site and --map each choose what to play; give one");
    if (g_str_equal(arguments_text(arguments, "map", "all"), "all"))
        return true;
    memset(part->skips_map, true, sizeof part->skips_map);
    g_auto(GStrv) items = parse_list(arguments_text(arguments, "map", NULL));
    for (char **item = items; *item; item++) {
        uint64_t map;
        if (!parse_number("map", *item, 0, TRACE_MAP_NUMBERS - 1, &map, error))
            return false;
        part->skips_map[map] = false;
    }
    return true;
}

static void adopt_types(struct matrix *matrix, const struct trace *trace)
{
    const struct variant like = {.key_type = trace->key_type,
                                 .value_size = trace->site ? site_played_value_size(trace->site)
                                                           : DEFAULT_VALUE_SIZE};
    if (matrix_count(matrix, AXIS(key_type)) == 0 && like.key_type != KEY_INTEGER)
        matrix_add_like(matrix, AXIS(key_type), like);
    if (matrix_count(matrix, AXIS(value_size)) == 0 && like.value_size != DEFAULT_VALUE_SIZE)
        matrix_add_like(matrix, AXIS(value_size), like);
}

bool trace_options_read(struct request *request, const struct arguments *arguments, GError **error)
{
    const char *path = request->sources.trace_file =
        arguments_text(arguments, "trace", arguments->operands[0]);
    if (g_strv_length(arguments->operands) + arguments_has(arguments, "trace") > 1)
        return usage_fail(error, "more than one trace is given; give one for each run");
    if (!path && (arguments_has(arguments, "map") || arguments_has(arguments, "first") ||
                  arguments_has(arguments, "site")))
        return usage_fail(error,
                          "--site, --map and --first choose part of a trace; give --trace too");
    if (!read_part(&request->sources.trace_part, arguments, error))
        return false;
    /* A pipe can be read only once. */
    if (!path || arguments_has(arguments, "sites") || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return true;
    struct trace_part part = request->sources.trace_part;
    part.first = 1;
    request->trace_start = trace_read(path, &part, error);
    if (request->trace_start)
        adopt_types(&request->matrix, request->trace_start);
    return request->trace_start != NULL;
}
