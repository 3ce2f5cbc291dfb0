#include "reports/tally.h"

const char *const standing_names[STANDING_COUNT] = {
    [STANDING_FAILED] = "failed",
    [STANDING_SLOWER] = "slower",
    [STANDING_INCONCLUSIVE] = "inconclusive",
    [STANDING_FASTER] = "faster",
    [STANDING_SAME] = "same",
    [STANDING_UNJUDGED] = "unjudged",
};

GArray *run_rows(const struct run *run)
{
    GArray *rows = g_array_new(false, false, sizeof(struct row));
    for (guint i = 0; i < run->experiments->len; i++) {
        const struct experiment *experiment = run->experiments->pdata[i];
        for (guint j = 0; j < experiment->trials->len; j++) {
            const struct trial *trial = experiment->trials->pdata[j];
            for (guint k = 0; k < trial->results->len; k++)
                g_array_append_vals(rows,
                                    &(struct row){experiment, trial, trial->results->pdata[k]}, 1);
        }
    }
    return rows;
}

char *row_place(const struct row *row)
{
    const char *study = row->experiment->study;
    return study ? g_strjoin("/", study, row->trial->name, NULL) : g_strdup(row->trial->name);
}

enum standing standing_of(const struct trial *trial, const struct result *result)
{
    static const enum standing by_verdict[VERDICT_COUNT] = {
        [VERDICT_NONE] = STANDING_UNJUDGED, [VERDICT_BASELINE] = STANDING_UNJUDGED,
        [VERDICT_FASTER] = STANDING_FASTER, [VERDICT_SLOWER] = STANDING_SLOWER,
        [VERDICT_SAME] = STANDING_SAME,     [VERDICT_INCONCLUSIVE] = STANDING_INCONCLUSIVE,
    };
    if (result->status == STATUS_FAILED)
        return STANDING_FAILED;
    if (result->status == STATUS_PATHOLOGICAL && result != trial->results->pdata[0])
        return STANDING_SLOWER;
    return by_verdict[result->verdict];
}

struct tally tally_of(const struct run *run)
{
    struct tally tally = {0};
    g_autoptr(GArray) rows = run_rows(run);
    for (guint i = 0; i < rows->len; i++)
        tally.counts[standing_of(row_at(rows, i)->trial, row_at(rows, i)->result)]++;
    tally.judged = rows->len - tally.counts[STANDING_UNJUDGED];
    return tally;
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
