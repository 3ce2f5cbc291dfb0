/* Runs that were saved as JSON, from the files that a user names. */
#pragma once

#include "reports/results.h"

/* `path` is a file, the folder of an earlier --out, or - for standard input. */
struct run *saved_run_load(const char *path, GError **error);
