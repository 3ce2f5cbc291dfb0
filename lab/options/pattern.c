#include "lab/options/pattern.h"

#include "lab/life_progress.h"
#include "lab/options/memory.h"

enum { DEFAULT_GENERATIONS = 1000, MOST_CELLS = 2000 * 1000 * 1000 };
/* A key and its copy in the next generation. A million of them are less than lab's own size. */
enum { BYTES_PER_CELL = 16, FREE_CELLS = 1000 * 1000 };
static const uint64_t MAX_GENERATIONS = UINT64_C(1000000000000);

const struct flag_group pattern_flags = {
    "Life",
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

bool reading_from_flags(const struct arguments *arguments, struct reading *reading, GError **error)
{
    *reading = DEFAULT_READING;
    uint64_t memory;
    if (!memory_limit_from_flags(arguments, &memory, error) ||
        !arguments_number(arguments, "max-cells", 1, MOST_CELLS, &reading->cell_limit.cells,
                          error) ||
        !arguments_size(arguments, "max-file-size", &reading->text_limits.file_bytes, error) ||
        !arguments_size(arguments, "max-line-size", &reading->text_limits.line_bytes, error))
        return false;
    const uint64_t affordable = MAX(memory / BYTES_PER_CELL, FREE_CELLS);
    if (affordable < reading->cell_limit.cells)
        reading->cell_limit = (struct cell_limit){affordable, "max-memory"};
    return true;
}

static struct pattern *soup(const char *name, struct cell_limit limit, uint64_t seed,
                            GError **error)
{
    uint64_t side;
    if (!parse_number("pattern=soup:SIDE", name + strlen("soup:"), 1, SOUP_MAX_SIDE, &side, error))
        return NULL;
    if (cell_limit_allows(limit, side * side * SOUP_PERCENT / 100, error))
        return pattern_soup((uint32_t)side, seed);
    g_prefix_error(error, "%s: ", name);
    return NULL;
}

static struct pattern *load(const char *name, const struct reading *reading, uint64_t seed,
                            GError **error)
{
    struct pattern *builtin = pattern_builtin(name);
    if (builtin)
        return builtin;
    if (g_str_has_prefix(name, "soup:"))
        return soup(name, reading->cell_limit, seed, error);
    if (is_meant_as_file(name))
        return pattern_read(name, reading, error);
    g_autofree char *names = catalogue_names(pattern_at);
    g_set_error(error, LAB_ERROR, EXIT_USAGE,
                "--pattern: '%s' is unknown; choose from %s, soup:SIDE, or give a file", name,
                names);
    return NULL;
}

struct pattern *pattern_from_flags(const struct arguments *arguments, uint64_t seed, GError **error)
{
    const char *text = arguments_text(arguments, "rule", NULL);
    struct rule rule;
    g_autoptr(GError) problem = NULL;
    if (text && !rule_parse(text, &rule, &problem)) {
        g_set_error(error, LAB_ERROR, EXIT_USAGE, "--rule: %s", problem->message);
        return NULL;
    }
    struct reading reading;
    if (!reading_from_flags(arguments, &reading, error))
        return NULL;
    reading.rule = text ? &rule : NULL;
    struct pattern *pattern =
        load(arguments_text(arguments, "pattern", "acorn"), &reading, seed, error);
    if (!pattern)
        return NULL;
    if (text)
        pattern->rule = rule;
    pattern->limit = reading.cell_limit;
    pattern->watcher = life_progress_new(arguments);
    return pattern;
}

bool generations_from_flags(const struct arguments *arguments, uint64_t *generations,
                            GError **error)
{
    *generations = DEFAULT_GENERATIONS;
    return arguments_number(arguments, "gens", 0, MAX_GENERATIONS, generations, error);
}
