/* What it takes to repeat a run: its command and its machine. */
#pragma once

#include "reports/results.h"

/* The command's words, without the flags that only say where results go or which shard this is. */
GPtrArray *repeat_words(const struct run *run);
/* The same as a line for a shell, with the run's shard. */
char *repeat_command(const struct run *run);
/* "cpu: A, then B", for all in which machines, compilers or versions differ; NULL if none. */
char *machine_difference(const struct run *one, const struct run *other);
