/* Runs lab from a shell, for the pipes, limits and mounts that a shell sets up best. */
#pragma once

#include "tests/support/process.h"

/* Runs in `folder`, with lab on PATH. Demands that nothing is left in its TMPDIR afterwards. */
struct process run_shell(const char *folder, const char *script);
/* The same in a new folder, and demands an exit code and a part of what is printed. */
void assert_shell(const char *script, int exit_code, const char *printed);

/* The names in a folder, sorted, with a space after each. */
char *folder_listing(const char *folder);
