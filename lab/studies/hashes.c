/* Every hash alone and in Life, under an index that trusts its low bits and one that mixes them. */
#include "lab/studies/results.h"
#include "lab/studies/study.h"
#include "reports/findings/studies/tables.h"
#include "workloads/quality.h"

/* Few enough generations that even `null`, which probes the whole table, can be timed. */
#define ON(workload)                                  \
    {                                                 \
        &(workload),                                  \
        {                                             \
            .generations = 100, .operations = 1000000 \
        }                                             \
    }

static void every_hash(struct matrix *matrix)
{
    matrix_add_all(matrix, AXIS(hash));
}

static void low_bits(struct matrix *matrix)
{
    every_hash(matrix);
    matrix_add_like(matrix, AXIS(index), (struct variant){.index = INDEX_LOW});
}

static const struct part parts[] = {
    {"hash", NULL, ON(hash_workload), .fill_matrix = every_hash, .max_time = 7},
    {"quality/low", NULL, ON(quality_workload), .fill_matrix = low_bits,
     .measure = quality_measure},
    {"quality/fib", NULL, ON(quality_workload), .fill_matrix = every_hash,
     .measure = quality_measure},
    {"life/low", "in Life under --index=low", ON(life_workload), .fill_matrix = low_bits,
     .max_time = 9},
    {"life/fib", "in Life under --index=fib", ON(life_workload), .fill_matrix = every_hash,
     .max_time = 8},
    {0},
};

struct inversions {
    guint pairs, count;
    /* Of the pair that loses most in Life; `winner` is the one that won in isolation. */
    const struct result *winner, *loser;
};

/* `null` is only the floor of the isolated kernel, and would be in every widest inversion. */
static GPtrArray *real_hashes(const struct trial *trial)
{
    GPtrArray *timed = timed_results(trial);
    g_ptr_array_remove(timed, (void *)timed_result(trial, "null"));
    return timed;
}

static struct inversions find_inversions(const struct trial *isolated, const GPtrArray *in_life)
{
    struct inversions found = {0};
    for (guint i = 0; i < in_life->len; i++) {
        for (guint j = i + 1; j < in_life->len; j++) {
            const struct result *ahead = in_life->pdata[i], *behind = in_life->pdata[j];
            found.pairs++;
            if (!clearly_faster(ahead, behind) ||
                !clearly_faster(timed_result(isolated, behind->variant),
                                timed_result(isolated, ahead->variant)))
                continue;
            if (found.count++ == 0 ||
                time_ratio(behind, ahead) > time_ratio(found.winner, found.loser)) {
                found.winner = behind;
                found.loser = ahead;
            }
        }
    }
    return found;
}

static double sigma_of(const struct trial *quality, const struct result *in_life)
{
    return figure_of(sound_result(quality, in_life->variant), FIGURE_QUALITY_SIGMA);
}

static void conclude_index(struct experiment *experiment, const char *index)
{
    const struct trial *isolated = trial_named(experiment, "hash"),
                       *life = trial_named(experiment, words_printf("life/%s", index).text),
                       *quality = trial_named(experiment, words_printf("quality/%s", index).text);
    g_autoptr(GPtrArray) in_life = real_hashes(life);
    if (!isolated || in_life->len < 2)
        return;
    const struct inversions found = find_inversions(isolated, in_life);
    FINDING_ADD(experiment->findings, hashes_order, .index = index, .leader = in_life->pdata[0],
                .rivals = count_rivals(in_life), .pairs = found.pairs, .inversions = found.count,
                .spearman = rank_correlation(isolated, life, "null"));
    if (found.count > 0)
        FINDING_ADD(experiment->findings, hashes_inversion, .index = index, .winner = found.winner,
                    .loser = found.loser, .winner_sigma = sigma_of(quality, found.winner),
                    .loser_sigma = sigma_of(quality, found.loser),
                    .isolated_ratio = time_ratio(timed_result(isolated, found.winner->variant),
                                                 timed_result(isolated, found.loser->variant)),
                    .life_ratio = time_ratio(found.winner, found.loser))
            ->is_detail = !g_str_equal(index, "low");
}

static void conclude(struct experiment *experiment)
{
    g_autoptr(GPtrArray) alone = real_hashes(trial_named(experiment, "hash"));
    if (alone->len > 1)
        FINDING_ADD(experiment->findings, hashes_isolated_leader, alone->pdata[0],
                    count_rivals(alone))
            ->is_detail = true;
    conclude_index(experiment, "low");
    conclude_index(experiment, "fib");
}

const struct study hashes_study = {
    .name = "hashes",
    .question = "Which hashes change places between isolation and Life?",
    .parts = parts,
    .seconds = 45,
    .conclude = conclude,
};
