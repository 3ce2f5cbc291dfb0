/* Counts that are often reported in place of time, held against time. */
#include <math.h>

#include "jit/tables/table.h"
#include "lab/studies/results.h"
#include "lab/studies/study.h"
#include "life/engines/engine.h"
#include "reports/findings/studies/proxies.h"

static const struct variant remainders[] = {{"div", .rem = REM_DIV},
                                            {"reciprocal", .rem = REM_RECIPROCAL},
                                            {"limbs", .rem = REM_LIMBS},
                                            {0}};

static const struct variant assorted[] = {
    {"div", .rem = REM_DIV},
    {"reciprocal", .rem = REM_RECIPROCAL},
    {"limbs", .rem = REM_LIMBS},
    {"generic", .hash_call = CALL_POINTER, .eq_call = CALL_POINTER, .ops_call = CALL_POINTER,
     .rem = REM_DIV},
    {"low bits", .index = INDEX_LOW},
    {"swiss", .table = &swiss_table},
    {"upsert", .settings = &(const struct workload_settings){.engine = &upsert_engine}},
    {0},
};

static const struct part parts[] = {
    {"hash",
     NULL,
     {&hash_workload, {.generations = 300, .operations = 1000000}},
     remainders,
     .max_time = 1,
     .instructions = true},
    {"life",
     NULL,
     {&life_workload, {.generations = 200}},
     assorted,
     .max_time = 6,
     .instructions = true},
    {0},
};

static const enum figure PROXIES[] = {FIGURE_OPERATIONS, FIGURE_PROBES, FIGURE_INSTRUCTIONS};

/* A pair whose times clearly differ. */
struct gap {
    const struct result *faster, *slower;
};

typedef bool gap_test(struct gap gap);

static bool counts_are_equal(struct gap gap)
{
    return gap.slower->figures[FIGURE_OPERATIONS] == gap.faster->figures[FIGURE_OPERATIONS] &&
           gap.slower->figures[FIGURE_PROBES] == gap.faster->figures[FIGURE_PROBES];
}

static bool slower_executes_less(struct gap gap)
{
    return gap.slower->figures[FIGURE_INSTRUCTIONS] < gap.faster->figures[FIGURE_INSTRUCTIONS];
}

/* Both are NULL if no pair passes the test. */
static struct gap widest_gap(const struct trial *trial, gap_test *test)
{
    g_autoptr(GPtrArray) timed = timed_results(trial);
    struct gap widest = {0};
    for (guint i = 0; i < timed->len; i++) {
        for (guint j = i + 1; j < timed->len; j++) {
            const struct gap gap = {timed->pdata[i], timed->pdata[j]};
            if (clearly_faster(gap.faster, gap.slower) && test(gap) &&
                (!widest.faster ||
                 time_ratio(gap.slower, gap.faster) > time_ratio(widest.slower, widest.faster)))
                widest = gap;
        }
    }
    return widest;
}

/* Whether there is a pair to compare by this figure. */
static bool has_pair(const struct trial *trial, enum figure figure)
{
    g_autoptr(GPtrArray) timed = timed_results(trial);
    guint counted = 0;
    for (guint i = 0; i < timed->len; i++)
        counted += result_has(timed->pdata[i], figure);
    return counted > 1;
}

static void conclude_proxy(struct experiment *experiment, const struct trial *life,
                           enum figure proxy)
{
    g_autoptr(GPtrArray) timed = timed_results(life);
    guint pairs = 0, right = 0, wrong = 0;
    for (guint i = 0; i < timed->len; i++) {
        for (guint j = i + 1; j < timed->len; j++) {
            const double excess =
                figure_of(timed->pdata[j], proxy) - figure_of(timed->pdata[i], proxy);
            if (isfinite(excess) && clearly_faster(timed->pdata[i], timed->pdata[j])) {
                pairs++;
                right += excess > 0;
                wrong += excess < 0;
            }
        }
    }
    if (pairs > 0)
        FINDING_ADD(experiment->findings, proxies_score, proxy, pairs, right, wrong);
}

static void conclude_equal_counts(struct experiment *experiment, const struct trial *life)
{
    const struct gap gap = widest_gap(life, counts_are_equal);
    if (gap.faster)
        FINDING_ADD(experiment->findings, proxies_equal_counts, gap.faster, gap.slower,
                    time_ratio(gap.slower, gap.faster));
    else if (has_pair(life, FIGURE_PROBES))
        finding_add(experiment->findings, &proxies_counts_hold, NULL)->is_detail = true;
}

static void conclude_instructions(struct experiment *experiment, const struct trial *trial)
{
    const struct gap gap = widest_gap(trial, slower_executes_less);
    if (gap.faster)
        FINDING_ADD(experiment->findings, proxies_fewer_instructions, gap.faster, gap.slower,
                    time_ratio(gap.slower, gap.faster));
    else if (has_pair(trial, FIGURE_INSTRUCTIONS))
        FINDING_ADD(experiment->findings, proxies_instructions_hold, trial)->is_detail = true;
}

static void conclude(struct experiment *experiment)
{
    const struct trial *life = trial_named(experiment, "life");
    for (size_t i = 0; i < G_N_ELEMENTS(PROXIES); i++)
        conclude_proxy(experiment, life, PROXIES[i]);
    conclude_equal_counts(experiment, life);
    conclude_instructions(experiment, trial_named(experiment, "hash"));
    conclude_instructions(experiment, life);
}

const struct study proxies_study = {
    .name = "proxies",
    .question = "Do counts of operations, probes or instructions predict time?",
    .parts = parts,
    .seconds = 22,
    .conclude = conclude,
};
