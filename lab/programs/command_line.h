/* Commands as users type them, and as the words that a program gets. No shell is ever involved. */
#pragma once

#include <glib.h>

/* Splits it as a shell would, and refuses what only a shell could do. */
char **command_words(const char *command, GError **error);
/* The words as one line, quoted where a shell would need it. */
char *command_text(char *const *words);
