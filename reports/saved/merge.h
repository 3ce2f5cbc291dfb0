/* Puts the shards of a run together again. */
#pragma once

#include "reports/results.h"

/*
 * `runs` holds one whole run, or shards in any order; `names` are their files, for messages. What
 * is returned has been taken out of `runs`, and still has the findings of one shard only.
 */
struct run *merge_shards(GPtrArray *runs, const char *const *names, bool may_be_partial,
                         GError **error);
