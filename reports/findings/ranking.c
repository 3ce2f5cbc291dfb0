#include "reports/findings/ranking.h"

#include "reports/statistics.h"
#include "reports/words.h"

/* A difference in memory below this share is not worth a sentence. */
static const double WORTHWHILE_SAVING = 0.1;

static struct ratio ratio_to(const struct result *result, const struct result *other, double alpha)
{
    const size_t rounds =
        MIN(result->series[SERIES_CPU_NS]->len, other->series[SERIES_CPU_NS]->len);
    g_autofree double *ratios = g_new(double, rounds);
    for (size_t i = 0; i < rounds; i++)
        ratios[i] = series_data(result, SERIES_CPU_NS)[i] / series_data(other, SERIES_CPU_NS)[i];
    return median_ratio(ratios, rounds, alpha);
}

static GPtrArray *sound_results(const struct trial *trial)
{
    GPtrArray *timed = g_ptr_array_new();
    for (guint i = 0; i < trial->results->len; i++)
        if (((const struct result *)trial->results->pdata[i])->status == STATUS_OK)
            g_ptr_array_add(timed, trial->results->pdata[i]);
    return timed;
}

static struct words memory_of(const struct result *result)
{
    return result_has(result, FIGURE_TABLE_BYTES) ? words_bytes(result->figures[FIGURE_TABLE_BYTES])
                                                  : words_printf("unknown memory");
}

/* The fastest of those that clearly beat `holder`, or `holder` if none does. */
static struct result *challenger_of(struct result *holder, const GPtrArray *timed, double alpha)
{
    struct result *best = holder;
    double lowest = 1;
    for (guint i = 0; i < timed->len; i++) {
        const struct ratio ratio = ratio_to(timed->pdata[i], holder, alpha);
        if (verdict_of(ratio) == VERDICT_FASTER && ratio.estimate < lowest) {
            best = timed->pdata[i];
            lowest = ratio.estimate;
        }
    }
    return best;
}

/* The first keeps the title until it is beaten; taking the lowest time alone would reward luck. */
static struct result *winner_of(const GPtrArray *timed, double alpha)
{
    struct result *winner = timed->pdata[0];
    for (guint i = 1; i < timed->len; i++)
        winner = challenger_of(winner, timed, alpha);
    return winner;
}

static void add_winner(const struct trial *trial, const struct result *winner, bool is_confirmed,
                       GPtrArray *findings)
{
    const double *figures = winner->figures;
    const struct words speed =
        result_has(winner, FIGURE_NS_PER_UNIT)
            ? words_printf("%s per %s and ", words_time(figures[FIGURE_NS_PER_UNIT]).text,
                           trial->unit)
            : (struct words){""};
    sentences_add(findings, "%s: %s, at %s%s.", is_confirmed ? "Winner" : "Unconfirmed leader",
                  winner->variant, speed.text, memory_of(winner).text);
    if (!is_confirmed)
        sentences_add(findings,
                      "The final had too few rounds for a verdict; raise --max-time or --rounds.");
}

/* Gives the other finalists their places, and names those that were not shown to be slower. */
static void add_ties(const GPtrArray *timed, const struct result *winner, double alpha,
                     GPtrArray *findings)
{
    bool any_tie = false;
    for (guint i = 0; i < timed->len; i++) {
        struct result *result = timed->pdata[i];
        const struct ratio ratio = ratio_to(result, winner, alpha);
        const enum verdict verdict = verdict_of(ratio);
        if (result == winner)
            continue;
        result->texts[TEXT_PICK_PLACE] = g_strdup(verdict == VERDICT_SLOWER ? "slower" : "tie");
        if (verdict != VERDICT_SLOWER)
            sentences_add(findings, "Tie: %s %s (%.2f to %.2f times its time), at %s.",
                          result->variant,
                          verdict == VERDICT_SAME ? "is as fast as the winner"
                                                  : "could not be told from the winner",
                          ratio.low, ratio.high, memory_of(result).text);
        any_tie |= verdict != VERDICT_SLOWER;
    }
    if (!any_tie && timed->len > 1)
        sentences_add(findings, "No ties: every other finalist is slower.");
}

static void add_trade(const GPtrArray *timed, const struct result *winner, double alpha,
                      GPtrArray *findings)
{
    const double bytes = winner->figures[FIGURE_TABLE_BYTES];
    const struct result *lean = winner;
    for (guint i = 0; i < timed->len; i++) {
        const struct result *result = timed->pdata[i];
        if (result->figures[FIGURE_TABLE_BYTES] <
            (1 - WORTHWHILE_SAVING) * lean->figures[FIGURE_TABLE_BYTES])
            lean = result;
    }
    if (lean == winner) {
        sentences_add(findings, "Memory: no finalist needs clearly less than its %s.",
                      words_bytes(bytes).text);
        return;
    }
    const struct ratio ratio = ratio_to(lean, winner, alpha);
    const struct words cost = verdict_of(ratio) == VERDICT_SLOWER
                                  ? words_printf("is %s slower", words_factor(ratio.estimate).text)
                                  : words_printf("was not shown to be slower");
    sentences_add(findings, "Memory: %s needs %s instead of %s, and %s.", lean->variant,
                  words_bytes(lean->figures[FIGURE_TABLE_BYTES]).text, words_bytes(bytes).text,
                  cost.text);
}

const struct result *ranking_judge(struct trial *trial, double alpha, GPtrArray *findings)
{
    g_autoptr(GPtrArray) timed = sound_results(trial);
    if (timed->len == 0)
        return NULL;
    struct result *winner = winner_of(timed, alpha);
    const bool is_confirmed = interval_exists(winner->series[SERIES_CPU_NS]->len, alpha);
    winner->texts[TEXT_PICK_PLACE] = g_strdup(is_confirmed ? "winner" : "leader");
    add_winner(trial, winner, is_confirmed, findings);
    if (is_confirmed)
        add_ties(timed, winner, alpha, findings);
    if (timed->len > 1 && result_has(winner, FIGURE_TABLE_BYTES))
        add_trade(timed, winner, alpha, findings);
    return winner;
}
