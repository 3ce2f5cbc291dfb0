/* The sources in shims/, which lab carries with it, and what it makes of them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Writes them all into a new folder, with `settings` as lab_settings.h. */
bool shims_write(const char *folder, const char *settings, GError **error);
/* A line for those settings, with the text as a C string. */
void settings_define_text(GString *settings, const char *name, const char *text);
