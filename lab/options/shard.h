/* --shard=K/N: one machine's share of the candidates. `lab report` puts them together again. */
#pragma once

#include "lab/options/arguments.h"

struct shard {
    uint32_t index, count; /* from 1; both 0 without the flag */
};

extern const struct flag_group shard_flags;

bool shard_from_flags(const struct arguments *arguments, struct shard *shard, GError **error);
/* Whether item `index`, from 0, falls to this shard. Items are dealt in turn. */
bool shard_takes(struct shard shard, size_t index);
/* Keeps the baseline, which is first, and this shard's candidates. */
void shard_keep(struct shard shard, GArray *variants);
