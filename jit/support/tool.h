/* Runs another program, such as a compiler. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/*
 * The program speaks English, and is stopped if it hangs. The error is what it printed, unless the
 * caller takes all of that as `printed`, which is set after a failure too.
 */
bool tool_run(GStrvBuilder *words, char **printed, GError **error);
