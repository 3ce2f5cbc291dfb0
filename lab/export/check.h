/* The program that checks exported headers against a model. */
#pragma once

#include "lab/export/header.h"

/*
 * Writes check.c, with the headers as PREFIX.h, into `folder`, and returns its path. It is C99 and
 * C++, and exits with 0 if every map is right.
 */
char *export_write_check(const struct export *exports, size_t count, uint64_t seed,
                         const char *folder, GError **error);
