/* Numbers and verdicts as people read them. NAN gives an empty text. */
#pragma once

#include "reports/statistics.h"

/* Returned by value, so that several fit in one printf: `words_time(ns).text`. */
struct words {
    char text[64];
};

struct words words_printf(const char *format, ...) G_GNUC_PRINTF(1, 2);

struct words words_time(double nanoseconds); /* 1.92 ns, 45.1 ms */
struct words words_count(double count);      /* 77,269,518 */
struct words words_about(double count);      /* 77.3 million */
struct words words_bytes(double bytes);      /* 26.1 MB */
struct words words_number(double number);    /* three significant digits */
struct words words_factor(double ratio);     /* 3.4x, whichever side of 1 the ratio is on */
struct words words_percent(double share);    /* 12%, 0.3%, <0.1% */
/* "0.73 (0.71 to 0.75)" */
struct words words_interval(struct ratio ratio, int decimals);
struct words words_ratio(const struct result *result);
/* "1.4x faster", "same", "pathological" */
struct words words_verdict(const struct result *result);
/* "1.4x faster", "no different", "not clearly different" */
struct words words_judged(struct ratio ratio, enum verdict verdict);
/* Against the baseline: "1.4x faster", "no different", "not clearly different". Takes NULL. */
struct words words_outcome(const struct result *result);
struct words words_change(double ratio); /* 1.4x faster, 2.0x slower */
/* "hashes", "generations" */
struct words words_plural(const char *unit);
/* The trial's title, with the names of Life's key sources spelled out. The caller frees it. */
char *trial_title_in_words(const struct trial *trial);
/* "a, b and c", or past `most` texts "a, b and 7 more". The caller frees it. */
char *words_list(const GPtrArray *texts, guint most);
