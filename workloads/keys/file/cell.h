/* One cell of a key file, as editors, spreadsheets and scripts leave it. */
#pragma once

#include "workloads/keys/store.h"

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"

static inline bool consists_of(const char *text, const char *characters)
{
    return text[strspn(text, characters)] == '\0';
}

/* Takes off the spaces and the double quotes around a text key. False for a blank line. */
bool cell_bare_text(GString *cell);
/* Takes off the spaces and quotes around any other key, and a separator after it. */
void cell_bare_number(GString *cell);
/* Whether a bare cell is a word, and cannot be a mistyped number. */
bool cell_is_title(const char *cell);
/* Whether it consists of digits and of the marks in numbers, dates and times. NULL does not. */
bool cell_is_numeric(const char *cell);

/* What the cells of a file have been like so far. */
struct spelling {
    bool has_floats;   /* integers with a point or an exponent */
    bool has_bare_hex; /* 128 bits without 0x or hyphens */
};

/* How many cells make a key. */
uint32_t key_type_columns(const struct key_type *type);
/*
 * Reads a bare cell into its place in a fixed-size key. Returns NULL, or why it does not fit, in
 * words that follow the cell in a message. The words are interned.
 */
const char *cell_parse(const char *cell, const struct key_type *type, uint32_t column,
                       struct spelling *spelling, void *key);
