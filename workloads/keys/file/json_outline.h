/* Finds where the rows of a JSON file are, without building its tree. */
#pragma once

#include "workloads/keys/file/rows.h"

/* Moves past spaces, comment lines and Markdown fences. Returns the next character, or 0. */
char outline_peek(struct rows *rows);
/* Moves on, and counts the lines on the way. */
void outline_move(struct rows *rows, const char *to);
/* Just past the string, word or pair of brackets at `at`, or NULL if the text ends within it. */
const char *outline_value_end(const char *at, const char *end);

/*
 * If the file is one object around an array of rows, moves to that array, and takes its name off
 * the `names` of the columns. If that fails, as with several arrays, it sets the rows' error.
 */
bool outline_unwrap(struct rows *rows, char **names);
