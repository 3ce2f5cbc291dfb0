/* Notes and warnings about how an experiment was planned and measured. */
#pragma once

#include "reports/finding.h"

/* ---- Notes of an experiment ---- */

/* Variants that `all` or a study would have had, but that cannot be built here. */
struct variants_left_out {
    const char *variant; /* NULL where the reason says which */
    const char *reason;
};
extern const struct finding_kind variants_left_out;

struct repeats_left_out {
    const char *flag;
};
extern const struct finding_kind repeats_left_out;

struct flag_without_effect {
    const char *flag;
    const char *where; /* of the only workload; NULL if there are several */
};
extern const struct finding_kind flag_without_effect;

enum counter_source { COUNTED_BY_CALLGRIND, COUNTED_BY_HARDWARE, COUNTER_SOURCES };
struct counts_unavailable {
    enum counter_source source;
    const char *reason;
};
extern const struct finding_kind counts_unavailable;

/* Every variant took long, and the user chose no engine. */
extern const struct finding_kind life_engine_is_slow;

/* ---- Notes of a result ---- */

struct counting_failed {
    enum counter_source source;
    const char *reason;
};
extern const struct finding_kind counting_failed;

/* A user's table, which lab cannot look into. */
extern const struct finding_kind table_has_own_slots;

/* A library's table, which has its own hash as well. */
struct table_is_peer {
    bool cannot_reserve, allocates_entries;
    bool takes_direct_keys; /* and then allocates no entries */
};
extern const struct finding_kind table_is_peer;

struct keys_compared_singly {
    const char *table;
};
extern const struct finding_kind keys_compared_singly, code_for_each_prime;

/* How lab calls a user's hash. */
struct user_hash_call {
    const char *call;   /* such as "f(data, length, seed)" */
    bool ends_in_zero;  /* the string that it takes */
    uint32_t key_bytes; /* 0 unless it takes a key that is no text as its bytes */
    bool takes_seed;
    uint64_t seed;
    uint32_t result_bits;
};
extern const struct finding_kind user_hash_call;

/* A kernel that only hashes ran this hash in place of the table's own. */
struct own_hash_untimed {
    const char *hash;
};
extern const struct finding_kind own_hash_untimed;

struct prime_slots {
    uint64_t slots;
};
extern const struct finding_kind prime_slots;

struct generations_cut_short {
    uint64_t generations;
};
extern const struct finding_kind generations_cut_short;

extern const struct finding_kind counters_took_turns, memory_unmeasured, no_time_for_a_round,
    run_too_short, baseline_untimed, attribution_untimed;

/* ---- Warnings ---- */

struct job_too_short {
    const struct trial *trial;
    uint64_t least_operations;
    const char *flag; /* that lengthens it; NULL for a trace */
};
extern const struct finding_kind job_too_short;

struct machine_busy {
    double load, others_running, cores;
};
extern const struct finding_kind machine_busy;

struct machine_governor {
    const char *governor;
};
extern const struct finding_kind machine_governor;

struct machine_robbed {
    double steal_percent;
};
extern const struct finding_kind machine_robbed, machine_emulated;
