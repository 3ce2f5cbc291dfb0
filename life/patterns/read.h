/* Reads a pattern in any format, told by its content. An error names the file, line and cause. */
#pragma once

#include "life/patterns/lines.h"
#include "life/patterns/pattern.h"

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
