/* Generated code for tests. Any failure here fails the test. */
#pragma once

#include "jit/compile.h"
#include "jit/library.h"
#include "tests/support/support.h"
#include "workloads/settings.h"

/* variant_default() with the first engine. */
struct variant test_variant(void);

/* Between them, variants 0 to covering_variants() - 1 take every value of every axis but two:
 * the table and the engine, which the caller walks. */
int covering_variants(void);
struct variant covering_variant(int number);

/*
 * Adds every case or, unless `all`, enough that any two of these meet: a table or an engine, an
 * instruction set, each call inlined or not, and word keys or others.
 */
void add_pairwise_loop_test(TCase *tests, const TTest *test, int cases,
                            struct variant (*variant_of)(int), bool all);

/* Sets the table, and drops growth in place if it has none. */
void use_table(struct variant *variant, const struct table *table);

/* The caller clears the build. */
struct build test_build(const struct variant *variant, struct program program,
                        enum build_kind kind);
/* Compiles and loads. */
struct library test_library(const struct variant *variant, struct program program,
                            enum build_kind kind);
