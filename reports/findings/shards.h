/* Warnings about a run that was merged from shards. */
#pragma once

#include "reports/finding.h"

struct shards_merged {
    uint32_t shards;
};
extern const struct finding_kind shards_merged;

struct shards_differ {
    uint32_t shard, other_shard;
    const char *difference; /* of their machines, compilers or versions */
};
extern const struct finding_kind shards_differ;

struct shards_missing {
    const GPtrArray *shards; /* "2/4" */
};
extern const struct finding_kind shards_missing;

/* "shards 2/4, 3/4 are missing". The caller frees it. */
char *words_missing_shards(const GPtrArray *shards);
