/* A prepared sequence of operations on maps with word values, and the code that plays it. */
#pragma once

#include "jit/tables/map.h"
#include "workloads/workload.h"

enum operation {
    OPERATION_FIND,
    OPERATION_INSERT, /* sets the value to 1 */
    OPERATION_UPDATE, /* adds 1 to the value, inserting the key if need be */
    OPERATION_ERASE,
};

enum { OPERATION_BITS = 2, OPERATION_MASK = (1 << OPERATION_BITS) - 1 };

struct sequence {
    GArray *keys;      /* uint64_t */
    GByteArray *kinds; /* enum operation, and above it which map, if there are several */
};

struct sequence sequence_new(void);
void sequence_clear(struct sequence *sequence);
void sequence_add(struct sequence *sequence, enum operation kind, uint64_t key);
void sequence_add_to_map(struct sequence *sequence, uint32_t map, enum operation kind,
                         uint64_t key);

/*
 * What operation number `position` adds to the digest. `seen` is the value that a find found, or 1
 * if an erase erased; otherwise it is 0.
 */
static inline uint64_t sequence_digest_term(uint64_t position, uint64_t seen)
{
    return seen ? position + seen : 0;
}

/* Defines the map, and exports what sequence_start and sequence_stop call. */
const struct map_type *sequence_define_map(const struct generator *generator);
void sequence_emit(struct generator *generator, const void *job);
/* Completes the open function: it takes keys, kinds, count and digest, and plays them on `maps`. */
void sequence_emit_play(const struct map_type *type, ir_val *maps, uint32_t map_count);

void *sequence_map_new(const struct library *library, GError **error);
void sequence_map_free(const struct library *library, void *map);

/* The attempt's state is the map. Playing sets the attempt's digest. */
bool sequence_start(struct attempt *attempt, GError **error);
bool sequence_play(struct attempt *attempt, const struct sequence *sequence, GError **error);
void sequence_stop(struct attempt *attempt);
