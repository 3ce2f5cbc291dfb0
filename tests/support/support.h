/* What every suite uses. */
#pragma once

#include <check.h>
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Each test program defines this, and adds its tests to `tests`. */
void add_tests(TCase *tests);

/* False in a sanitized build, which is several times slower, unless LAB_TEST_THOROUGH is set. */
bool test_runs_everything(void);
/* 1 if so, and otherwise `stride`, which should share no factor with a matrix's dimensions. */
int test_stride(int stride);
void add_sampled_loop_test(TCase *tests, const TTest *test, int cases, int stride);

/* A folder that is removed when the suite ends. */
const char *test_folder(void);
/* A new, empty folder inside it. */
char *test_new_folder(void);
/* Writes a file into a new folder, and returns its path. */
char *test_file(const char *name, const char *contents);

/* The rows of a registry: an array of pointers that ends with NULL. */
#define count_of(registry) ((int)g_strv_length((char **)(registry)))

#define assert_no_error(error) ck_assert_msg(!(error), "%s", (error) ? (error)->message : "")
#define assert_contains(text, part) \
    ck_assert_msg(strstr(text, part), "'%s' is not in: %.2000s", part, text)
