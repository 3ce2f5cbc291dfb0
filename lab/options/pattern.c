/* The flags that choose a Life pattern, its rule and how long it runs. */
#include "lab/options/options.h"

#include "life/engines/engine.h"

enum { DEFAULT_GENERATIONS = 1000, MOST_CELLS = 2000 * 1000 * 1000 };
/* A key and its copy in the next generation. A million of them are less than lab's own size. */
enum { BYTES_PER_CELL = 16, FREE_CELLS = 1000 * 1000 };
static const uint64_t MAX_GENERATIONS = UINT64_C(1000000000000);

const struct flag_group pattern_flags = {
    "Life",
    .flags =
        (const struct flag[]){
            {"pattern", "NAME|FILE",
             "an RLE, plaintext, Life 1.05, Life 1.06 or macrocell file, - for standard input, "
             "soup:SIDE (a random square), or one of",
             pattern_at},
            {"gens", "N", "generations (default 1000)", NULL},
            {"rule", "RULE", "any B/S rule without B0 (default: the file's, or B3/S23)", NULL},
            {"max-cells", "N", "the limit on a pattern's live cells (default 200000000)", NULL},
            {"max-file-size", "SIZE", "the limit on a pattern file, unpacked (default 1G)", NULL},
            {"max-line-size", "SIZE", "the limit on one of its lines (default 64M)", NULL},
            {0},
        },
};

static bool read_limits(struct reading *reading, uint64_t memory, const struct arguments *arguments,
                        GError **error)
{
    *reading = DEFAULT_READING;
    if (!arguments_number(arguments, "max-cells", 1, MOST_CELLS, &reading->cell_limit.cells,
                          error) ||
        !arguments_size(arguments, "max-file-size", &reading->text_limits.file_bytes, error) ||
        !arguments_size(arguments, "max-line-size", &reading->text_limits.line_bytes, error))
        return false;
    const uint64_t affordable = MAX(memory / BYTES_PER_CELL, FREE_CELLS);
    if (affordable < reading->cell_limit.cells)
        reading->cell_limit = (struct cell_limit){affordable, "max-memory"};
    return true;
}

static bool read_rule(struct options *options, const char *text, GError **error)
{
    g_autoptr(GError) problem = NULL;
    options->reading.rule = &options->rule;
    return rule_parse(text, &options->rule, &problem) ||
           usage_fail(error, "--rule: %s", problem->message);
}

static bool read_pattern(struct sources *sources, const char *name, GError **error)
{
    size_t index;
    uint64_t side = 0;
    if (catalogue_find(pattern_at, "pattern", name, &index, NULL)) {
        sources->builtin_pattern = name;
        return true;
    }
    if (g_str_has_prefix(name, "soup:")) {
        const bool parsed = parse_number("pattern=soup:SIDE", name + strlen("soup:"), 1,
                                         SOUP_MAX_SIDE, &side, error);
        sources->soup_side = (uint32_t)side;
        return parsed;
    }
    sources->pattern_file = name;
    g_autofree char *names = catalogue_names(pattern_at);
    return is_meant_as_file(name) ||
           usage_fail(error,
                      "--pattern: '%s' is unknown; choose from %s, soup:SIDE, or give a file", name,
                      names);
}

bool pattern_options_read(struct options *options, const struct arguments *arguments,
                          GError **error)
{
    const struct matrix *matrix = &options->request.matrix;
    struct sources *sources = &options->request.sources;
    const char *rule = arguments_text(arguments, "rule", NULL),
               *name = arguments_text(arguments, "pattern", NULL);
    sources->reading = &options->reading;
    sources->generations = DEFAULT_GENERATIONS;
    sources->suggests_engine = true;
    for (guint i = 0; i < matrix_count(matrix, SETTING_AXIS(engine)); i++)
        sources->suggests_engine &=
            matrix_value(matrix, SETTING_AXIS(engine), i).as.row == &counts_engine;
    return arguments_number(arguments, "gens", 0, MAX_GENERATIONS, &sources->generations, error) &&
           read_limits(&options->reading, options->request.method.max_memory, arguments, error) &&
           (!rule || read_rule(options, rule, error)) &&
           (!name || read_pattern(sources, name, error));
}
