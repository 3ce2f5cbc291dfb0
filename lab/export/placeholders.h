/*
 * Texts that serve every header. '$' stands for the prefix, and a word between two '@' for what the
 * key and value types make of it.
 */
#pragma once

#include "lab/export/export.h"

/* A row is for the headers that have one of its kinds of key. */
enum kind {
    PLAIN = 1,
    DOUBLES = 2,
    COPIED = 4,
    INLINED = 8,
    VIEWED = 16,
    FIXED = PLAIN | DOUBLES,
    TEXTS = COPIED | INLINED | VIEWED,
    ALL = FIXED | TEXTS,
    IF_NUMBERS = 64, /* and only if their values are integers */
};

bool export_is_of(enum kind kinds, const struct export *export);
char *placeholders_expand(const struct export *export, const char *template);
void placeholders_print(GString *out, const struct export *export, const char *text);
