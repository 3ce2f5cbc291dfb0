/*
 * The findings of the studies `hashes`, `tables` and `reserve`. A leader's rivals are the results
 * that are not clearly slower than it.
 */
#pragma once

#include "reports/findings/studies/study.h"

struct hashes_isolated_leader {
    const struct result *leader;
    uint32_t rivals;
};
extern const struct finding_kind hashes_isolated_leader;

/* The order in Life under one --index, against the order in isolation. */
struct hashes_order {
    const char *index;
    const struct result *leader;
    uint32_t rivals, pairs, inversions;
    double spearman;
};
extern const struct finding_kind hashes_order;

/* Two results in Life, of which `winner` won in isolation. The ratios are its time over the
 * loser's. */
struct hashes_inversion {
    const char *index;
    const struct result *winner, *loser;
    double winner_sigma, loser_sigma; /* of their spread */
    double isolated_ratio, life_ratio;
};
extern const struct finding_kind hashes_inversion;

/* For each axis, the worst choice's time over the best's; NAN where none could be compared. */
struct tables_weights {
    double engine, table, load;
};
extern const struct finding_kind tables_weights;

struct tables_leader {
    const char *engine; /* NULL for all of them together */
    const struct result *leader, *leanest;
    uint32_t rivals;
    double leanest_ratio; /* its time over the leader's; NAN unless it is clearly slower */
};
extern const struct finding_kind tables_leader;

struct tables_tiles {
    const struct result *result;
};
extern const struct finding_kind tables_tiles;

enum room { ROOM_NONE, ROOM_RIGHT, ROOM_TOO_MUCH, ROOM_COUNT };
struct reserve_outcome {
    enum room room;
    const struct result *result;
};
extern const struct finding_kind reserve_outcome;
