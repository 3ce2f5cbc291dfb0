/*
 * A user's hash or table. Generated code imports it, and link-time optimisation inlines it.
 * It runs in child processes alone.
 */
#pragma once

#include "jit/generator.h"
#include "jit/hashes/hash.h"
#include "jit/library.h"
#include "jit/tables/table.h"

/* What generated code calls. */
#define USER_HASH_SYMBOL "lab_user_hash"

/* ---- hash.c and table.c ---- */

/* From "FILE:FUNCTION" and "FILE". Like the built-in ones, they last as long as the process. */
const struct hash *user_hash_named(const char *name, GError **error);
const struct table *user_table_named(const char *name, GError **error);
/* The same under another name, read from another version of its file. */
const struct hash *user_hash_from(const struct hash *hash, const char *file, const char *name);
const struct table *user_table_from(const struct table *table, const char *file, const char *name);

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

/* ---- sources.c: the files that are compiled and linked together with a module ---- */

enum { USER_COMPILE_TIME_LIMIT = 120 };

/* Writes lab_table.h into `folder`, and has the compiler look there. */
bool user_supply_header(const char *folder, GStrvBuilder *driver, GError **error);
/* Writes them into `folder`, and adds them and their options to the compiler's command line. */
bool user_sources_write(const struct variant *variant, bool with_table, const char *folder,
                        GStrvBuilder *driver, GError **error);
bool user_sources_are_cxx(const struct variant *variant);
/* Adds what the variant's own code links with, if it has any. */
void user_sources_add_libraries(const struct variant *variant, GStrvBuilder *driver);
/* Always false. Adds to a compiler's complaint what the user's code should look like. */
bool user_sources_advise(const struct variant *variant, GError **error);

/* ---- oracle.c: a user's hash has no twin on the host, so a build of it is its oracle ---- */

/* Exports the variant's hash from the module, for oracle_bind. */
void oracle_emit(struct generator *generator);
/* The hash with its oracles filled in. They run the user's code, so call this only in a child. */
struct hash oracle_bind(const struct hash *hash, const struct library *library);
/* Hashes each key again, later and, if it is text, elsewhere in memory. A seed must not make
 * the hashes all one. */
bool oracle_check_steady(const struct variant *bound, const void *keys, uint64_t count,
                         GError **error);
