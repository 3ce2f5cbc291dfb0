/*
 * Every way to take a remainder, and the surprise of Pavel Zemtsov's "Don't trust a
 * micro-benchmark": Java 8 compiled one `%` to a division alone and to a reciprocal once inlined.
 */
#include "jit/hashes/hash.h"
#include "lab/studies/results.h"
#include "lab/studies/study.h"
#include "reports/findings/studies/remainders.h"

#define REM(name, method)                       \
    {                                           \
        name, &mod_signed_hash, .rem = (method) \
    }
#define LIMBS \
    REM("limbs", REM_LIMBS), REM("limbs-short", REM_LIMBS_SHORT), REM("karatsuba", REM_KARATSUBA)

static const struct variant every_rem[] = {REM("div", REM_DIV),
                                           REM("reciprocal", REM_RECIPROCAL),
                                           REM("libdivide", REM_LIBDIVIDE),
                                           REM("const", REM_CONST),
                                           LIMBS,
                                           {0}};
static const struct variant java_alone[] = {
    REM("%", REM_DIV), REM("reciprocal", REM_RECIPROCAL), LIMBS, {0}};
static const struct variant java_inlined[] = {
    REM("%", REM_CONST), REM("reciprocal", REM_RECIPROCAL), LIMBS, {0}};

#define ONE_KEY                                       \
    {                                                 \
        &hash_workload,                               \
        {                                             \
            .keys = KEYS_SINGLE, .operations = 500000 \
        }                                             \
    }
#define LIFE                   \
    {                          \
        &life_workload,        \
        {                      \
            .generations = 180 \
        }                      \
    }

static const struct part parts[] = {
    {"hash/one-key", "on one key", ONE_KEY, every_rem, .max_time = 2},
    {"hash/life-keys",
     "on Life's keys",
     {&hash_workload, {.generations = 180, .operations = 500000}},
     every_rem,
     .max_time = 2},
    {"hash/java8", "in the isolated replay", ONE_KEY, java_alone, .max_time = 2},
    {"life/java8", "in the replay in Life", LIFE, java_inlined, .max_time = 8},
    {"life", NULL, LIFE, every_rem, .max_time = 7},
    {0},
};

/* The article's times under Java 8, in milliseconds. Java had no wide multiplication. */
static const double OPERATOR_ALONE = 1655, OPERATOR_IN_LIFE = 1650;
static const struct published {
    const char *variant;
    double alone, in_life;
} PUBLISHED[] = {{"limbs", 727, 1885}, {"limbs-short", 547, 1726}, {"karatsuba", 565, 1776}};

static void conclude_reciprocal(struct experiment *experiment)
{
    const struct result *one = timed_result(trial_named(experiment, "hash/one-key"), "reciprocal"),
                        *all =
                            timed_result(trial_named(experiment, "hash/life-keys"), "reciprocal"),
                        *life = timed_result(trial_named(experiment, "life"), "reciprocal");
    if (one || all || life)
        FINDING_ADD(experiment->findings, division_reciprocal, one, all, life);
}

static double span_of(const GPtrArray *fastest_first)
{
    return time_ratio(fastest_first->pdata[fastest_first->len - 1], fastest_first->pdata[0]);
}

static void conclude_spread(struct experiment *experiment)
{
    g_autoptr(GPtrArray) alone = timed_results(trial_named(experiment, "hash/life-keys"));
    g_autoptr(GPtrArray) life = timed_results(trial_named(experiment, "life"));
    if (alone->len < 2 || life->len < 2)
        return;
    FINDING_ADD(experiment->findings, division_leaders, .isolated = alone->pdata[0],
                .life = life->pdata[0], .isolated_span = span_of(alone), .life_span = span_of(life),
                .isolated_rivals = count_rivals(alone), .life_rivals = count_rivals(life))
        ->is_detail = true;
}

/* A result may be inconclusive between a tie and a loss, and still rule out a gain. */
static bool gains_nothing(const struct result *result)
{
    return result->figures[FIGURE_RATIO_LOW] > 1 / negligible_ratio(result);
}

static void conclude_replay(struct experiment *experiment)
{
    const struct trial *isolated = trial_named(experiment, "hash/java8"),
                       *whole = trial_named(experiment, "life/java8");
    guint compared = 0, surprises = 0, refuted = 0;
    for (const struct published *his = PUBLISHED; his < PUBLISHED + G_N_ELEMENTS(PUBLISHED);
         his++) {
        const struct result *alone = timed_result(isolated, his->variant),
                            *life = timed_result(whole, his->variant);
        if (!alone || !life)
            continue;
        compared++;
        surprises += alone->verdict == VERDICT_FASTER && gains_nothing(life);
        refuted += gains_nothing(alone) || life->verdict == VERDICT_FASTER;
        FINDING_ADD(experiment->findings, division_replay, alone, life, his->alone / OPERATOR_ALONE,
                    his->in_life / OPERATOR_IN_LIFE)
            ->is_detail = true;
    }
    if (compared == 0)
        return;
    const enum surprise otherwise = refuted == compared ? SURPRISE_REFUTED : SURPRISE_INCONCLUSIVE;
    FINDING_ADD(experiment->findings, division_surprise,
                surprises > 0 ? SURPRISE_RECURS : otherwise, surprises, compared);
}

static void conclude(struct experiment *experiment)
{
    conclude_reciprocal(experiment);
    conclude_spread(experiment);
    conclude_replay(experiment);
}

const struct study division_study = {
    .name = "division",
    .question = "Does a faster remainder stay faster in Life?",
    .parts = parts,
    .seconds = 32,
    .conclude = conclude,
};
