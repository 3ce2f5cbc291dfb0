/* Warnings about a key file that may not have been read as its user meant. */
#pragma once

#include "reports/finding.h"

/* Each line was taken as a text, though the file seems to have columns. */
struct keys_like_columns {
    const char *file;
    uint32_t columns;
};
extern const struct finding_kind keys_like_columns;

struct keys_like_floats {
    const char *file;
};
extern const struct finding_kind keys_like_floats;

struct keys_missing {
    const char *file;
    uint64_t rows;
};
extern const struct finding_kind keys_missing;

struct key_like_total {
    const char *file;
    uint64_t line;
};
extern const struct finding_kind key_like_total;

struct key_like_title {
    const char *file;
};
extern const struct finding_kind key_like_title;

/* Rows that do not have the usual number of columns, and the line of one. */
struct keys_uneven {
    const char *file;
    uint32_t columns;
    uint64_t rows, line;
};
extern const struct finding_kind keys_uneven;
