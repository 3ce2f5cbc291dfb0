/* The side of lab that runs under Callgrind: one attempt, with only its run counted. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* As lab's first word. It is not for users. */
#define CALLGRIND_FLAG "--callgrind-child"

/* The files that the child reads, from the folder that it starts in. */
#define CALLGRIND_JOB_FILE "../job"
#define CALLGRIND_LIBRARY "./variant.so"
#define CALLGRIND_DIGEST "digest"

bool callgrind_child_run(GError **error);
