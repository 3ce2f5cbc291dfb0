#include "reports/tally.h"

const char *const standing_names[STANDING_COUNT] = {
    [STANDING_FAILED] = "failed",
    [STANDING_SLOWER] = "slower",
    [STANDING_INCONCLUSIVE] = "inconclusive",
    [STANDING_FASTER] = "faster",
    [STANDING_SAME] = "same",
    [STANDING_UNJUDGED] = "unjudged",
};

enum standing standing_of(const struct trial *trial, const struct result *result)
{
    static const enum standing by_verdict[VERDICT_COUNT] = {
        [VERDICT_NONE] = STANDING_UNJUDGED, [VERDICT_BASELINE] = STANDING_UNJUDGED,
        [VERDICT_FASTER] = STANDING_FASTER, [VERDICT_SLOWER] = STANDING_SLOWER,
        [VERDICT_SAME] = STANDING_SAME,     [VERDICT_INCONCLUSIVE] = STANDING_INCONCLUSIVE,
    };
    if (result->status == STATUS_FAILED)
        return STANDING_FAILED;
    if (result->status == STATUS_PATHOLOGICAL && result != trial_baseline(trial))
        return trial_baseline(trial)->status == STATUS_OK ? STANDING_SLOWER : STANDING_INCONCLUSIVE;
    if (result->status == STATUS_UNFINISHED && result != trial_baseline(trial))
        return STANDING_INCONCLUSIVE;
    if (result_has_no_effect(result))
        return STANDING_UNJUDGED;
    return by_verdict[result->verdict];
}

static void count(struct tally *tally, const struct trial *trial, const struct result *result)
{
    const enum standing standing = standing_of(trial, result);
    tally->counts[standing]++;
    tally->judged += standing != STANDING_UNJUDGED;
}

struct tally tally_of(const struct run *run)
{
    struct tally tally = {0};
    g_autoptr(GArray) rows = run_rows(run);
    for (guint i = 0; i < rows->len; i++)
        count(&tally, row_at(rows, i)->trial, row_at(rows, i)->result);
    return tally;
}

struct tally tally_of_trial(const struct trial *trial)
{
    struct tally tally = {0};
    for (guint i = 0; i < trial->results->len; i++)
        count(&tally, trial, trial->results->pdata[i]);
    return tally;
}

bool trial_has_verdicts(const struct trial *trial)
{
    EACH (const struct result, result, trial->results)
        if (result->status != STATUS_OK || result->verdict != VERDICT_NONE)
            return true;
    return false;
}

char *tally_words(struct tally tally)
{
    if (tally.judged == 0)
        return NULL;
    GString *words = g_string_new(NULL);
    for (enum standing standing = 0; standing < STANDING_UNJUDGED; standing++)
        if (tally.counts[standing] > 0)
            g_string_append_printf(words, "%s%u %s", words->len ? ", " : "", tally.counts[standing],
                                   standing_names[standing]);
    return g_string_free(words, false);
}
