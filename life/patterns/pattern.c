#include "life/patterns/pattern.h"

#include <inttypes.h>

#include "jit/support/random.h"
#include "life/error.h"

const struct builtin_pattern builtin_patterns[] = {
    {"acorn", "7 cells that settle after 5206 generations", "2o2b3o$3bo$bo!"},
    {"r-pentomino", "5 cells that settle after 1103 generations", "b2o$2o$bo!"},
    {"gosper-gun", "a glider every 30 generations, for ever",
     "24bo$22bobo$12b2o6b2o12b2o$11bo3bo4b2o12b2o$2o8bo5bo3b2o$2o8bo3bob2o4bobo$10bo5bo7bo$"
     "11bo3bo$12b2o!"},
    {"diehard", "7 cells that vanish after 130 generations", "6bo$2o$bo3b3o!"},
    {"rabbits", "9 cells that settle after 17331 generations", "o3b3o$3o2bo$bo!"},
    {NULL, NULL, NULL},
};

struct pattern *pattern_new(const char *name)
{
    struct pattern *pattern = g_rc_box_new(struct pattern);
    *pattern = (struct pattern){.name = g_strdup(name),
                                .cells = cells_new(),
                                .rule = CONWAY_RULE,
                                .limit = DEFAULT_CELL_LIMIT};
    return pattern;
}

struct pattern *pattern_share(const struct pattern *pattern)
{
    return g_rc_box_acquire((struct pattern *)pattern);
}

static void clear(void *data)
{
    struct pattern *pattern = data;
    g_free(pattern->name);
    g_array_unref(pattern->cells);
    if (pattern->watcher)
        pattern->watcher->free(pattern->watcher);
}

void pattern_free(struct pattern *pattern)
{
    g_rc_box_release_full(pattern, clear);
}

struct pattern *pattern_builtin(const char *name)
{
    for (const struct builtin_pattern *builtin = builtin_patterns; builtin->name; builtin++)
        if (g_str_equal(builtin->name, name))
            return pattern_parse(name, builtin->rle, strlen(builtin->rle), &DEFAULT_READING, NULL);
    return NULL;
}

struct pattern *pattern_soup(uint32_t side, uint64_t seed)
{
    g_autofree char *name = g_strdup_printf("soup:%u", side);
    g_autoptr(GRand) random = seeded_random(seed, "soup");
    struct pattern *soup = pattern_new(name);
    for (int32_t x = 0; x < (int32_t)side; x++)
        for (int32_t y = 0; y < (int32_t)side; y++)
            if (random_below(random, 100) < SOUP_PERCENT)
                cells_add(soup->cells, cell_at(x, y));
    return soup;
}

bool cell_limit_allows(struct cell_limit limit, uint64_t count, GError **error)
{
    return count <= limit.cells ||
           life_fail(error, "the pattern passes the limit of %" PRIu64 " live cells; raise --%s",
                     limit.cells, limit.flag);
}
