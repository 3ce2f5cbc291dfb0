/* The formats of pattern files. A new one is a file in this folder and a row in read.c. */
#pragma once

#include "life/patterns/reader.h"

struct pattern_format {
    bool (*recognises)(const char *first_line);
    /* Starts at the reader's current line. */
    bool (*read)(struct reader *reader);
};

extern const struct pattern_format rle_format, plaintext_format, coordinates_format,
    macrocell_format;

/* "x = 3, y = 3", which is unmistakable even after other text. */
bool rle_is_full_header(const char *line);
