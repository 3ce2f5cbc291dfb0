/* Writes HTML, SVG, XML and Markdown in which users' text stays text. */
#pragma once

#include <glib.h>

/* printf for the XML family. Every argument is escaped, and loses what XML cannot hold. */
void markup(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Appends text that is safe in a paragraph, a heading, a list item or a table's cell. */
void markdown_text(GString *out, const char *text);
/* printf for Markdown. Only %s may be used, and its arguments go through markdown_text. */
void markdown(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Ends what was written since `start` at a line, with a notice, if GitHub would refuse its size. */
void markdown_fit(GString *out, size_t start);
