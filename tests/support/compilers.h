/* The system's compilers, on C that lab wrote. Any failure or warning fails the test. */
#pragma once

#include "jit/library.h"
#include "tests/support/support.h"

enum { COMPILERS = 2 };
extern const char *const compilers[COMPILERS];

/* Compiles with -Wall -Wextra -Werror and the words of `flags`, and returns the output's path. */
char *test_compile(const char *compiler, const char *flags, const char *path);
/* Compiles C text to a shared object, and loads it. */
struct library test_load_c(const char *compiler, const char *flags, const char *source);
