/* Entrants that do the same work, run in shuffled rounds in one process. */
#pragma once

#include "tests/bench/peers.h"
#include "workloads/workload.h"

struct outcome {
    double cpu_ns;
    uint64_t answer; /* a population or a digest, on which all must agree */
    uint64_t peak_bytes;
};

/* An entrant's own struct begins with this. */
struct entrant {
    char *name;
    bool is_lab;
    bool (*run)(struct entrant *entrant, uint32_t round, struct outcome *outcome, GError **error);
    void (*clear)(struct entrant *entrant);
};

/* The job, the pattern and the folder must outlive the entrant. */
struct entrant *lab_entrant(const struct job *job, const struct variant *variant,
                            const char *folder, GError **error);
struct entrant *peer_life_entrant(const struct peer *peer, const struct pattern *pattern,
                                  uint64_t generations);
struct entrant *peer_table_entrant(const struct peer *peer, const struct job *job);
struct entrant *golly_entrant(const char *algorithm, const struct pattern *pattern,
                              uint64_t generations, const char *folder, GError **error);

GPtrArray *entrants_new(void);
/* Prints each one's time and memory, and its time over that of lab's fastest. */
bool race(const char *title, const GPtrArray *entrants, uint32_t rounds, GError **error);
