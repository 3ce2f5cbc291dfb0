/*
 * A user's hash or table. Generated code imports it, and link-time optimisation inlines it.
 * It runs in child processes alone.
 */
#pragma once

#include "jit/hashes/hash.h"
#include "jit/tables/table.h"

/* What generated code calls. */
#define USER_HASH_SYMBOL "lab_user_hash"

/* ---- hash_adapter.c and table_adapter.c ---- */

/* From "FILE:FUNCTION" and "FILE". Like the built-in ones, they last as long as the process. */
const struct hash *user_hash_named(const char *name, GError **error);
const struct table *user_table_named(const char *name, GError **error);
/* The same under another name, read from another version of its file. */
const struct hash *user_hash_from(const struct hash *hash, const char *file, const char *name);
const struct table *user_table_from(const struct table *table, const char *file, const char *name);
bool user_hash_takes_seed(const struct variant *variant);
/* The absolute path of a user's table, and its options; NULL for a built-in one. */
const char *user_table_file(const struct table *table);
const char *user_table_options(const struct table *table);

/* ---- user.c: a user's file, and how to compile it ---- */

/* Whether the value of --hash or --table is meant as a file and not as a built-in name. */
bool user_is_meant(const char *name);
/* The end of such a value that holds its options, as in ":-lm:-DNAME=1". Interned; may be "". */
const char *user_options_in(const char *name);
/* The absolute path, interned, if it is a file that an #include can name and read. */
const char *user_locate(const char *path, GError **error);
/* By its ending. */
bool user_file_is_cxx(const char *file);
/* False, naming the package, if there is no compiler for this C++ file. */
bool user_check_cxx(const char *file, GError **error);
/* The options' macros and the #include. `role` keeps the main() of two files apart. */
void user_append_include(GString *unit, const char *file, const char *options, const char *role);
void user_add_compiler_options(GStrvBuilder *driver);
void user_add_libraries(GStrvBuilder *driver, const char *options, bool is_cxx);
/* Always false. If the error is about an undefined symbol, it gains the remedy. */
bool user_advise_library(GError **error);
