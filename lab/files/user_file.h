/*
 * The one way in which lab writes a file for its user. It replaces only a file that is empty or of
 * the same kind, and only by renaming a complete one. Symbolic links are followed and stay links.
 * A pipe, a character device or an open descriptor, such as /dev/stdout, is simply written to.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

struct file_kind {
    const char *name;      /* with its article: "a trace" */
    const char *signature; /* a regular expression for the start of such a file, of any release */
    bool holds_keys;       /* so only its owner may read it */
};

extern const struct file_kind trace_kind;

struct user_file {
    const char *flag; /* that named it, without the dashes */
    const char *path;
    const struct file_kind *kind;
    /* False, with errno set, if it fails. It leaves the stream open. */
    bool (*write)(FILE *stream, const void *contents);
    const void *contents;
};

/* A `write` whose contents are a GString. */
bool user_file_write_text(FILE *stream, const void *text);

/* Finds, before the work starts, what would stop the file from being written. Needs no contents. */
bool user_file_check(const struct user_file *file, GError **error);
/* Replaces none of the files until all the new ones are whole. An interruption waits for that. */
bool user_files_write(const struct user_file *files, size_t count, GError **error);
