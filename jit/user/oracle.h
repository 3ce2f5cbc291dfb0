/* A user's hash has no twin on the host, so a build of it alone stands in as its oracle. */
#pragma once

#include "jit/generator.h"
#include "jit/hashes/hash.h"
#include "jit/library.h"

/* Exports the variant's hash from the module, for oracle_bind. */
void oracle_emit(struct generator *generator);
/* The hash with its oracles filled in. They run the user's code, so call this only in a child. */
struct hash oracle_bind(const struct hash *hash, const struct library *library);
/* Hashes each key again, later and, if it is text, elsewhere in memory. A seed must not make
 * the hashes all one. */
bool oracle_check_steady(const struct variant *bound, const void *keys, uint64_t count,
                         GError **error);
