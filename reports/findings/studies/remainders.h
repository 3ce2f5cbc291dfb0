/* The findings of the studies `division` and `primes`. */
#pragma once

#include "reports/findings/studies/study.h"

struct division_reciprocal {
    const struct result *one_key, *life_keys, *life;
};
extern const struct finding_kind division_reciprocal;

/* A span is the slowest method's time over the leader's. Rivals are not clearly slower. */
struct division_leaders {
    const struct result *isolated, *life;
    double isolated_span, life_span;
    uint32_t isolated_rivals, life_rivals;
};
extern const struct finding_kind division_leaders;

/* One of the article's remainders against `%`, here and as published. */
struct division_replay {
    const struct result *isolated, *life;
    double published_isolated, published_life;
};
extern const struct finding_kind division_replay;

enum surprise { SURPRISE_RECURS, SURPRISE_REFUTED, SURPRISE_INCONCLUSIVE, SURPRISE_COUNT };
struct division_surprise {
    enum surprise outcome;
    uint32_t holds_for, versions;
};
extern const struct finding_kind division_surprise;

/* Each remedy against a table that divides by a prime. */
struct primes_remedies {
    const struct trial *trial;
    bool is_chained;
    const struct result *libdivide, *reciprocal, *power_of_two, *open_table;
};
extern const struct finding_kind primes_remedies;

/* std::unordered_map against the chained table that stands in for it. */
struct primes_stand_in {
    const struct result *kernel, *life;
};
extern const struct finding_kind primes_stand_in;
