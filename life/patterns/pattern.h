/* Starting patterns: built in or random. life/patterns/ reads and writes their files. */
#pragma once

#include "life/cells.h"
#include "life/rule.h"
#include "life/watcher.h"

/* How many live cells the host holds in one array. */
struct cell_limit {
    uint64_t cells;
    const char *flag; /* that raises it */
};

#define DEFAULT_CELL_LIMIT ((struct cell_limit){200 * 1000 * 1000, "max-cells"})

bool cell_limit_allows(struct cell_limit limit, uint64_t count, GError **error);

struct pattern {
    char *name;
    GArray *cells; /* sorted, without repeats */
    struct rule rule;
    /* For the simulations that start from it. */
    struct cell_limit limit;
    struct watcher *watcher; /* optional; freed with the pattern */
};

struct builtin_pattern {
    const char *name, *summary, *rle;
};
extern const struct builtin_pattern builtin_patterns[]; /* ends with a NULL name */

enum { SOUP_PERCENT = 35, SOUP_MAX_SIDE = 65536 };

/* With no cells, under Conway's rule. */
struct pattern *pattern_new(const char *name);
/* NULL for a name that is not built in. */
struct pattern *pattern_builtin(const char *name);
struct pattern *pattern_soup(uint32_t side, uint64_t seed);

/* The pattern lives until each share of it has been freed. */
struct pattern *pattern_share(const struct pattern *pattern);
void pattern_free(struct pattern *pattern);
typedef struct pattern Pattern;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pattern, pattern_free)
