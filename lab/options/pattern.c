#include "lab/options/pattern.h"

enum { DEFAULT_GENERATIONS = 1000 };
static const uint64_t MAX_GENERATIONS = UINT64_C(1000000000000);

const struct flag_group pattern_flags = {
    "Life",
    (const struct flag[]){
        {"pattern", "NAME|FILE", "an RLE file, soup:SIDE (a random square), or one of", pattern_at},
        {"gens", "N", "generations (default 1000)", NULL},
        {"rule", "RULE", "any B/S rule without B0 (default: the file's, or B3/S23)", NULL},
        {0},
    },
};

static struct pattern *load(const char *name, uint64_t seed, GError **error)
{
    struct pattern *builtin = pattern_builtin(name);
    if (builtin)
        return builtin;
    if (g_str_has_prefix(name, "soup:")) {
        uint64_t side;
        if (!parse_number("pattern=soup:SIDE", name + strlen("soup:"), 1, SOUP_MAX_SIDE, &side,
                          error))
            return NULL;
        return pattern_soup((uint32_t)side, seed);
    }
    if (strpbrk(name, "./") || g_file_test(name, G_FILE_TEST_EXISTS))
        return pattern_read(name, error);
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
    struct pattern *pattern = load(arguments_text(arguments, "pattern", "acorn"), seed, error);
    if (pattern && text)
        pattern->rule = rule;
    return pattern;
}

bool generations_from_flags(const struct arguments *arguments, uint64_t *generations,
                            GError **error)
{
    *generations = DEFAULT_GENERATIONS;
    return arguments_number(arguments, "gens", 0, MAX_GENERATIONS, generations, error);
}
