/* --save: the last generation of a Life job, as a pattern file. */
#pragma once

#include "lab/session.h"
#include "workloads/workload.h"

extern const struct flag_group save_flags;

/* Finds out before a long run whether its result can be saved. Both do nothing without the flag. */
bool save_check(const struct arguments *arguments, GError **error);
/* Replaces the file in one step, or leaves it as it was. */
bool save_result(const struct arguments *arguments, const struct job *job,
                 const struct trial *trial, GError **error);
