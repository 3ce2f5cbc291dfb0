/*
 * What `hash % prime` costs, and what each remedy gives back. The chained table with the identity
 * hash is like libstdc++'s but for its primes, so `std` is timed beside it to show the difference.
 */
#include "jit/hashes/hash.h"
#include "jit/tables/table.h"
#include "lab/studies/results.h"
#include "lab/studies/study.h"
#include "reports/findings/studies/remainders.h"

#define REMEDIES(its_hash, its_table)                                                      \
    {"div", (its_hash), .table = (its_table), .capacity = CAPACITY_PRIME, .rem = REM_DIV}, \
        {"libdivide", (its_hash), .table = (its_table), .capacity = CAPACITY_PRIME,        \
         .rem = REM_LIBDIVIDE},                                                            \
        {"reciprocal", (its_hash), .table = (its_table), .capacity = CAPACITY_PRIME,       \
         .rem = REM_RECIPROCAL},                                                           \
    {                                                                                      \
        "power of two", (its_hash), .table = (its_table), .capacity = CAPACITY_POW2        \
    }

static const struct variant chained[] = {REMEDIES(&identity_hash, &chained_table),
                                         {"open table", &murmur3_hash, .table = &linear_table},
                                         {0}};
/* Neighbouring cells would fill neighbouring slots, so an open table needs a hash that mixes. */
static const struct variant open_addressed[] = {REMEDIES(&murmur3_hash, &linear_table), {0}};

#define KERNEL                                       \
    {                                                \
        &table_workload,                             \
        {                                            \
            .generations = 200, .operations = 100000 \
        }                                            \
    }
#define LIFE                   \
    {                          \
        &life_workload,        \
        {                      \
            .generations = 200 \
        }                      \
    }

static const struct part parts[] = {
    {"table/chained", "in the kernel, on a chained table", KERNEL, chained, .peer = "std",
     .max_time = 2},
    {"life/chained", "in Life, on a chained table", LIFE, chained, .peer = "std", .max_time = 5},
    {"table/open", "in the kernel, on an open table", KERNEL, open_addressed, .max_time = 1.5},
    {"life/open", "in Life, on an open table", LIFE, open_addressed, .max_time = 3},
    {0},
};

static void conclude_trial(struct experiment *experiment, const char *name, bool is_chained)
{
    const struct trial *trial = trial_named(experiment, name);
    const struct result *loaded = timed_result(trial, "libdivide"),
                        *constant = timed_result(trial, "reciprocal"),
                        *power = timed_result(trial, "power of two"),
                        *switched = timed_result(trial, "open table");
    if (loaded || constant || power)
        FINDING_ADD(experiment->findings, primes_remedies, trial, is_chained, loaded, constant,
                    power, switched)
            ->is_detail = !is_chained;
}

static void conclude(struct experiment *experiment)
{
    conclude_trial(experiment, "life/chained", true);
    conclude_trial(experiment, "table/chained", true);
    const struct result *kernel = timed_result(trial_named(experiment, "table/chained"), "std"),
                        *life = timed_result(trial_named(experiment, "life/chained"), "std");
    if (kernel || life)
        FINDING_ADD(experiment->findings, primes_stand_in, kernel, life);
    conclude_trial(experiment, "life/open", false);
    conclude_trial(experiment, "table/open", false);
}

const struct study primes_study = {
    .name = "primes",
    .question =
        "What would a table that divides by a prime, as libstdc++'s does, gain from each remedy?",
    .parts = parts,
    .seconds = 30,
    .conclude = conclude,
};
