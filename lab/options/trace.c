/* The flags that choose a trace, and the part of it to play. */
#include "lab/options/options.h"

const struct flag_group trace_flags = {
    "Trace",
    .flags =
        (const struct flag[]){
            {"trace", "FILE", "operations recorded with lab_trace.h or lab life --record", NULL},
            {"map", "LIST", "the numbers of the maps to play (default: all, interleaved)", NULL},
            {"first", "N", "play only the first N operations, even of a truncated trace", NULL},
            {0},
        },
};

static bool read_part(struct trace_part *part, const struct arguments *arguments, GError **error)
{

    if (!arguments_number(arguments, "first", 1, TRACE_MAX_OPERATIONS, &part->first, error))
        return false;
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

bool trace_options_read(struct request *request, const struct arguments *arguments, GError **error)
{
    const char *path = request->sources.trace_file =
        arguments_text(arguments, "trace", arguments->operands[0]);
    if (g_strv_length(arguments->operands) + arguments_has(arguments, "trace") > 1)
        return usage_fail(error, "more than one trace is given; give one for each run");
    if (!path && (arguments_has(arguments, "map") || arguments_has(arguments, "first")))
        return usage_fail(error, "--map and --first choose part of a trace; give --trace too");
    if (!read_part(&request->sources.trace_part, arguments, error))
        return false;
    /* A pipe can be read only once. */
    if (!path || matrix_count(&request->matrix, AXIS(key_type)) > 0 ||
        !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return true;
    struct trace_part part = request->sources.trace_part;
    part.first = 1;
    g_autoptr(Trace) start = trace_read(path, &part, error);
    if (start && start->key_type != KEY_INTEGER)
        matrix_add_like(&request->matrix, AXIS(key_type),
                        (struct variant){.key_type = start->key_type});
    return start != NULL;
}
