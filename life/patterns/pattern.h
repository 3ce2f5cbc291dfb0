/* Starting patterns: built in, random, or read from a file. */
#pragma once

#include "life/cells.h"
#include "life/patterns/lines.h"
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

/* ---- read.c: any format, told by its content. An error names the file, line and cause. ---- */

struct reading {
    struct cell_limit cell_limit;
    struct text_limits text_limits;
    const struct rule *rule; /* optional: replaces the file's, which may then be of any kind */
};

#define DEFAULT_READING ((struct reading){DEFAULT_CELL_LIMIT, {1 << 30, 64 << 20}, NULL})

/* The path "-" is standard input. */
struct pattern *pattern_read(const char *path, const struct reading *reading, GError **error);
struct pattern *pattern_parse(const char *name, const char *text, size_t length,
                              const struct reading *reading, GError **error);

/* ---- write.c: patterns as text that keeps their position and rule ---- */

/* Golly's extended RLE. */
GString *write_rle(const GArray *cells, struct rule rule);
/* A picture grows with the area and not the population, so this fails past `max_bytes`. */
GString *write_plaintext(const GArray *cells, struct rule rule, uint64_t max_bytes, GError **error);
