/* What lab carries with it into a program: the C++ headers, and the recorder's library. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Writes the headers into a new folder, with `settings` as lab_settings.h. */
bool shims_write(const char *folder, const char *settings, GError **error);
bool shims_write_recorder(const char *path, GError **error);
/* A line for those settings, with the text as a C string. */
void settings_define_text(GString *settings, const char *name, const char *text);
