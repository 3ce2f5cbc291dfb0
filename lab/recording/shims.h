/* What lab carries with it into a program: the headers, and the recorder's library. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Writes the headers into a new folder, with `settings` as lab_settings.h. */
bool shims_write(const char *folder, const char *settings, GError **error);
/* One more, whose name is relative to that folder. */
bool shims_write_header(const char *folder, const char *name, const char *text, GError **error);
bool shims_write_recorder(const char *path, GError **error);
/* A line for those settings, with the text as a C string. */
void settings_define_text(GString *settings, const char *name, const char *text);
