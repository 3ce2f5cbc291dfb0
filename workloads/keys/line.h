/* One line of a key file, as editors, spreadsheets and scripts leave it. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Takes off the spaces and the double quotes around a text key. False for a blank line. */
bool key_line_bare_text(GString *line);
/* Takes off the spaces and quotes around an integer, and a separator or ".0" after it. */
void key_line_bare_integer(GString *line);
/* Whether a bare line is a word, and cannot be a mistyped number. */
bool key_line_is_title(const char *line);
/* NULL, or why a bare line is no integer, in words that follow the line in a message. */
const char *key_line_parse_integer(const char *line, uint64_t *key);
