/*
 * A user's hash or table. Generated code imports it, and link-time optimisation inlines it.
 * Nothing here runs it: that is for child processes alone.
 */
#pragma once

#include "jit/hashes/hash.h"
#include "jit/tables/table.h"

/* Whether the value of --hash or --table is meant as a file and not as a built-in name. */
bool user_is_meant(const char *name);
/* From "FILE.c:FUNCTION" and "FILE.c". Like the built-in ones, they last as long as the process. */
const struct hash *user_hash_named(const char *name, GError **error);
const struct table *user_table_named(const char *name, GError **error);
/* The same under another name, read from another version of its file. */
const struct hash *user_hash_from(const struct hash *hash, const char *file, const char *name);
const struct table *user_table_from(const struct table *table, const char *file, const char *name);
/* The absolute path of a user's table; NULL for a built-in one. */
const char *user_table_file(const struct table *table);

/* The absolute path, interned, if it is a file that an #include can name and read. */
const char *user_locate(const char *path, GError **error);
