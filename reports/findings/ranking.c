/* The winner of a final, and how the others stand to it. */
#include "reports/findings/findings.h"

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

/* The fastest of those that clearly beat `holder`, or `holder` if none does. */
static struct result *challenger_of(struct result *holder, const GPtrArray *timed, double alpha)
{
    struct result *best = holder;
    double lowest = 1;
    for (guint i = 0; i < timed->len; i++) {
        const struct ratio ratio = ratio_to(timed->pdata[i], holder, alpha);
        if (verdict_of(ratio, negligible_ratio(holder)) == VERDICT_FASTER &&
            ratio.estimate < lowest) {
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

/* Gives the other finalists their places, and names those that were not shown to be slower. */
static void add_ties(const GPtrArray *timed, const struct result *winner, double alpha,
                     struct experiment *experiment)
{
    bool any_tie = false;
    EACH (struct result, result, timed) {
        const struct ratio ratio = ratio_to(result, winner, alpha);
        const enum verdict verdict = verdict_of(ratio, negligible_ratio(winner));
        if (result == winner)
            continue;
        result->texts[TEXT_PICK_PLACE] = g_strdup(verdict == VERDICT_SLOWER ? "slower" : "tie");
        if (verdict != VERDICT_SLOWER)
            finding_add(experiment,
                        (struct finding){FINDING_TIE, .result = result, .ratio = ratio});
        any_tie |= verdict != VERDICT_SLOWER;
    }
    if (!any_tie && timed->len > 1)
        finding_add(experiment, (struct finding){FINDING_NO_TIE});
}

static void add_trade(const GPtrArray *timed, const struct result *winner, double alpha,
                      struct experiment *experiment)
{

    const struct result *lean = winner;
    EACH (const struct result, result, timed)
        if (result->figures[FIGURE_TABLE_BYTES] <
            (1 - WORTHWHILE_SAVING) * lean->figures[FIGURE_TABLE_BYTES])
            lean = result;
    finding_add(experiment, (struct finding){FINDING_MEMORY, .result = lean, .other = winner,
                                             .ratio = ratio_to(lean, winner, alpha)});
}

const struct result *ranking_judge(struct experiment *experiment, struct trial *trial, double alpha)
{
    g_autoptr(GPtrArray) timed = sound_results(trial);
    if (timed->len == 0)
        return NULL;
    struct result *winner = winner_of(timed, alpha);
    const bool is_confirmed = interval_exists(winner->series[SERIES_CPU_NS]->len, alpha);
    winner->texts[TEXT_PICK_PLACE] = g_strdup(is_confirmed ? "winner" : "leader");
    finding_add(experiment, (struct finding){is_confirmed ? FINDING_WINNER : FINDING_LEADER, trial,
                                             .result = winner});
    if (is_confirmed)
        add_ties(timed, winner, alpha, experiment);
    if (timed->len > 1 && result_has(winner, FIGURE_TABLE_BYTES))
        add_trade(timed, winner, alpha, experiment);
    return winner;
}
