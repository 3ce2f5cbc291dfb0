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

/* ---- Notes of a result ---- */

struct counting_failed {
    enum counter_source source;
    const char *reason;
};
extern const struct finding_kind counting_failed;

/* What a table, a hash or a capacity says of itself, in the row that describes it. */
struct part_caveat {
    const char *axis, *text;
};
extern const struct finding_kind part_caveat;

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
