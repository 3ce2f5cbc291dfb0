/* Writes HTML, SVG, XML and Markdown in which users' text stays text. */
#pragma once

#include <glib.h>

/* printf for the XML family. Every argument is escaped, and loses what XML cannot hold. */
void markup(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* printf for Markdown, with %s alone. Its text is safe in a paragraph, heading, list or table. */
void markdown(GString *out, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Ends what was written since `start` at a line, with a notice, if GitHub would refuse its size. */
void markdown_fit(GString *out, size_t start);
