/* Starting patterns: built in, random, or read from a file. */
#pragma once

#include "life/cells.h"
#include "life/rule.h"

struct pattern {
    char *name;
    GArray *cells; /* sorted, without repeats */
    struct rule rule;
};

struct builtin_pattern {
    const char *name, *summary, *rle;
};
extern const struct builtin_pattern builtin_patterns[]; /* ends with a NULL name */

enum { SOUP_PERCENT = 35, SOUP_MAX_SIDE = 8192 };

/* These return NULL for a name that is not built in and for a file that is no pattern. */
struct pattern *pattern_builtin(const char *name);
struct pattern *pattern_soup(uint32_t side, uint64_t seed);
struct pattern *pattern_read(const char *path, GError **error);

void pattern_free(struct pattern *pattern);
typedef struct pattern Pattern;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pattern, pattern_free)
