/* What the search has to say: the ranking, how much of the space it covered, and what to run next.
 */
#include "lab/pick/pick.h"
#include "reports/findings/findings.h"

static void add_coverage(const struct pick *pick)
{
    const GPtrArray *candidates = pick->space.candidates;
    uint32_t tried = 0, on_sample = 0, too_large = 0;
    EACH (const struct candidate, candidate, candidates) {
        const struct screening *screenings = candidate->screenings;
        const bool on_whole = screenings[SCALE_FULL].outcome != OUTCOME_UNTRIED;
        tried += on_whole || screenings[SCALE_SAMPLE].outcome != OUTCOME_UNTRIED;
        on_sample += !on_whole && screenings[SCALE_SAMPLE].outcome != OUTCOME_UNTRIED;
        too_large += screenings[SCALE_FULL].outcome == OUTCOME_TOO_LARGE;
    }
    const uint32_t missed = candidates->len - tried - pick->ruled_out;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "Tried %u of %u variant%s", tried, candidates->len,
                    candidates->len == 1 ? "" : "s");
    if (on_sample > 0)
        g_string_append_printf(text, ", %u of them only on a sample", on_sample);
    if (too_large > 0)
        g_string_append_printf(text, "; %u did not fit in --max-memory", too_large);
    if (pick->ruled_out > 0)
        g_string_append_printf(text, "; left out %u whose parts had clearly lost", pick->ruled_out);
    if (missed > 0)
        g_string_append_printf(text, "; had no time for %u, which a longer --max-time would try",
                               missed);
    finding_add_sentence(pick->experiment, "%s.", text->str);
}

/* Values of an axis that no tried candidate has: the plainest gap in a search that was cut short.
 */
static void add_untried(const struct pick *pick, const struct axis *axis)
{
    const GPtrArray *candidates = pick->space.candidates;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    EACH (const struct candidate, candidate, candidates)
        if (candidate->screenings[SCALE_SAMPLE].outcome != OUTCOME_UNTRIED ||
            candidate->screenings[SCALE_FULL].outcome != OUTCOME_UNTRIED)
            g_hash_table_add(seen, (void *)axis_text(axis, &candidate->variant));
    g_autoptr(GString) untried = g_string_new(NULL);
    EACH (const struct candidate, candidate, candidates) {
        const char *value = axis_text(axis, &candidate->variant);
        if (g_hash_table_add(seen, (void *)value))
            g_string_append_printf(untried, "%s%s", untried->len ? "," : "", value);
    }
    if (untried->len > 0)
        finding_add_sentence(pick->experiment, "Never tried: --%s=%s.", axis->flag.name,
                             untried->str);
}

/* A user's hash or table is always accounted for, even if it never finished a run. */
static void add_stopped_user_code(const struct pick *pick)
{
    const GPtrArray *candidates = pick->space.candidates;
    const struct candidate *stopped = NULL;
    EACH (const struct candidate, candidate, candidates) {
        for (enum scale scale = 0; scale < SCALES; scale++) {
            const enum outcome outcome = variant_has_user_code(&candidate->variant)
                                             ? candidate->screenings[scale].outcome
                                             : OUTCOME_UNTRIED;
            if (outcome == OUTCOME_TIMED && scale == SCALE_FULL)
                return;
            if (!stopped && (outcome == OUTCOME_TOO_SLOW || outcome == OUTCOME_TIMED))
                stopped = candidate;
        }
    }
    if (stopped)
        finding_add_sentence(
            pick->experiment,
            "Your own code, as in %s, fell too far behind to reach the final; time it "
            "with `lab replay` or `lab micro --kernel=table`.",
            stopped->variant.name);
}

/* Unlike its time, a screened candidate's memory is exact. */
static void add_missed_saving(const struct pick *pick, const struct trial *trial)
{
    g_autoptr(GPtrArray) ranking = pick_ranking(pick);
    const struct candidate *lean = pick_leanest(ranking);
    if (lean && !trial_result(trial, lean->variant.name))
        finding_add_sentence(
            pick->experiment, "%s needs only %s, but the final had no time for it.",
            lean->variant.name, words_bytes(lean->screenings[SCALE_FULL].bytes).text);
}

static void add_export(const struct trial *trial, const struct result *winner,
                       struct experiment *experiment)
{
    const struct result *best = winner->texts[TEXT_PICK_EXPORT] ? winner : NULL;
    for (guint i = 0; best != winner && i < trial->results->len; i++) {
        const struct result *result = trial->results->pdata[i];
        if (result->status == STATUS_OK && result->texts[TEXT_PICK_EXPORT] &&
            (!best || result->figures[FIGURE_CPU_MEDIAN] < best->figures[FIGURE_CPU_MEDIAN]))
            best = result;
    }
    if (best != winner)
        finding_add_sentence(experiment, "The winner has your own code, which cannot be exported%s",
                             best ? ". For the fastest finalist that can:" : ".");
    if (best)
        finding_add(experiment, (struct finding){
                                    FINDING_COMMAND,
                                    .text = text_new("%s > map.h", best->texts[TEXT_PICK_EXPORT])});
}

void pick_advise(const struct pick *pick, const GPtrArray *finalists)
{

    struct experiment *experiment = pick->experiment;
    struct trial *trial = pick->experiment->trials->pdata[0];
    for (guint i = 0; i < finalists->len; i++)
        ((struct result *)trial->results->pdata[i])->texts[TEXT_PICK_EXPORT] =
            candidate_export_command(finalists->pdata[i], &pick->request->matrix);
    const struct result *winner =
        ranking_judge(experiment, trial, FALSE_CALL_RATE / MAX(finalists->len - 1, 1));
    add_missed_saving(pick, trial);
    add_stopped_user_code(pick);
    add_coverage(pick);
    for (size_t i = 0; i < SEARCHED_AXES; i++)
        add_untried(pick, searched_axis(i));
    if (winner)
        add_export(trial, winner, experiment);
    else
        finding_add_sentence(experiment,
                             "There is no winner, because no finalist passed its checks.");
}
