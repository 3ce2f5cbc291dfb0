/* Every hash alone and in Life, under an index that trusts its low bits and one that mixes them. */
#include <math.h>

#include "lab/studies/results.h"
#include "lab/studies/study.h"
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

static struct words words_spread(const struct trial *quality, const struct result *in_life)
{
    const double sigma = figure_of(sound_result(quality, in_life->variant), FIGURE_QUALITY_SIGMA);
    const struct words probes = words_number(in_life->figures[FIGURE_PROBES_PER_OPERATION]);
    return isfinite(sigma) ? words_printf("%s probes, %+.1f sigma", probes.text, sigma)
                           : words_printf("%s probes", probes.text);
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
    const double correlation = rank_correlation(isolated, life, "null");
    finding_add_sentence(
        experiment,
        "Under --index=%s, %s leads in Life%s. Of %u pairs, %u clearly swapped places between "
        "isolation and Life%s.",
        index, ((const struct result *)in_life->pdata[0])->variant,
        words_rivals(count_rivals(in_life)).text, found.pairs, found.count,
        isfinite(correlation) ? words_printf("; the rank correlation is %.2f", correlation).text
                              : "");
    if (found.count > 0)
        (g_str_equal(index, "low") ? finding_add_sentence : finding_add_detail)(
            experiment,
            "The widest inversion under --index=%s: %s (%s) is %s than %s (%s) in "
            "isolation, and %s in Life.",
            index, found.winner->variant, words_spread(quality, found.winner).text,
            words_change(time_ratio(timed_result(isolated, found.winner->variant),
                                    timed_result(isolated, found.loser->variant)))
                .text,
            found.loser->variant, words_spread(quality, found.loser).text,
            words_change(time_ratio(found.winner, found.loser)).text);
}

static void conclude(struct experiment *experiment)
{
    g_autoptr(GPtrArray) alone = real_hashes(trial_named(experiment, "hash"));
    if (alone->len > 1)
        finding_add_detail(experiment,
                           "In isolation %s leads%s, apart from the hash that does nothing.",
                           ((const struct result *)alone->pdata[0])->variant,
                           words_rivals(count_rivals(alone)).text);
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
