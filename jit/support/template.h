/*
 * Text with gaps, for the C that lab carries as embedded files.
 *
 *   $ and @NAME@    stand for the values of "$" and "@NAME@"; a value is not expanded again
 *   @if a b         keeps the lines up to @else or @end if any of these conditions holds; they nest
 *   @ text          is a remark, which is left out
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

GHashTable *template_values_new(void);
/* A name must outlive the values. A template that uses one that has not been set is a bug. */
void template_set(GHashTable *values, const char *name, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void template_set_condition(GHashTable *values, const char *name, bool holds);

void template_expand(GString *out, const char *text, GHashTable *values);
