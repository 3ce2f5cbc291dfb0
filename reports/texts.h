/* Texts, lists of sentences and lists of named values, as results hold them. */
#pragma once

#include <glib.h>

/* A loop over a GPtrArray that does not change meanwhile, with each item as `type *name`. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define EACH(type, name, array)                                         \
    for (type *const *name##_at = (type *const *)(array)->pdata, *name; \
         (void **)name##_at - (array)->pdata < (array)->len && (name = *name##_at); name##_at++)
/* NOLINTEND(bugprone-macro-parentheses) */

/* A list of these is a GPtrArray, in the order that they should be shown. */
struct pair {
    char *name, *value;
};

/* These copy their text, and mend it where it is not UTF-8. */
char *text_from(const char *format, va_list arguments) G_GNUC_PRINTF(1, 0);
char *text_new(const char *format, ...) G_GNUC_PRINTF(1, 2);
GPtrArray *texts_new(void);
void sentences_add(GPtrArray *sentences, const char *format, ...) G_GNUC_PRINTF(2, 3);
GPtrArray *pairs_new(void);
void pairs_add(GPtrArray *pairs, const char *name, const char *value);
/* NULL if there is no such name. */
const char *pairs_value(const GPtrArray *pairs, const char *name);
