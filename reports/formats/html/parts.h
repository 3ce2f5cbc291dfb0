/* What the files of the HTML report share. */
#pragma once

#include "reports/tally.h"
#include "reports/writing/markup.h"

extern const char html_style[];

/* A list, of which the sentences after the first `shown` are folded away. */
void html_sentences(GString *out, const char *class, const GPtrArray *sentences, guint shown);
void html_tally(GString *out, struct tally tally);
/* Lays out the SVGs in `charts`, if there are any. */
void html_charts(GString *out, const GString *charts);

void html_trial(GString *out, const struct trial *trial, bool is_open);
void html_code(GString *out, const struct trial *trial);
void html_profile(GString *out, const struct profile *profile);
