/* Runs that were saved as JSON: reading, merging and repeating them. */
#pragma once

#include "reports/results.h"

enum { SAVED_SCHEMA = 1 };

#define REPORT_ERROR g_quark_from_static_string("lab-report")

/* Sets the error and is false. */
#define report_fail(error, ...) (g_set_error(error, REPORT_ERROR, 0, __VA_ARGS__), false)

/* The text may be anything. A run that is returned can be written in every format. */
struct run *saved_parse(const char *text, size_t length, GError **error);

/*
 * `runs` holds one whole run, or shards in any order; `names` are their files, for messages. What
 * is returned has been taken out of `runs`, and still has the findings of one shard only.
 */
struct run *merge_shards(GPtrArray *runs, const char *const *names, bool may_be_partial,
                         GError **error);

/* The command's words, without the flags that only say where results go or which shard this is. */
GPtrArray *repeat_words(const struct run *run);
/* The same as a line for a shell, with the run's shard. */
char *repeat_command(const struct run *run);
/* False where either is NULL, as in an older run. */
static inline bool fingerprints_differ(const char *one, const char *other)
{
    return one && other && !g_str_equal(one, other);
}

/* "cpu: A, then B", for all in which machines, compilers or versions differ; NULL if none. */
char *machine_difference(const struct run *one, const struct run *other);
