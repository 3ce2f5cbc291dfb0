/* What the search has to say: the ranking, how much of the space it covered, and what to run next.
 */
#include "lab/pick/pick.h"
#include "reports/findings/findings.h"

static void add_coverage(const struct pick *pick)
{
    uint32_t tried = 0, on_sample = 0, too_large = 0, ruled_out = 0, missed = 0;
    EACH (const struct candidate, candidate, pick->candidates) {
        const enum outcome outcome = candidate->screenings[SCALE_FULL].outcome;
        if (candidate_is_untried(candidate)) { /* growth and pages are only for the best */
            const bool is_plain = candidate->parts[PART_MEMORY] == 0;
            ruled_out += is_plain && candidate->is_ruled_out;
            missed += is_plain && !candidate->is_ruled_out;
            continue;
        }
        tried++;
        on_sample += outcome == OUTCOME_UNTRIED;
        too_large += outcome == OUTCOME_TOO_LARGE;
    }
    const uint32_t all = tried + ruled_out + missed;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "Tried %u of %u variant%s", tried, all, all == 1 ? "" : "s");
    if (on_sample > 0)
        g_string_append_printf(text, ", %u of them only on a sample", on_sample);
    if (too_large > 0)
        g_string_append_printf(text, "; %u did not fit in --max-memory", too_large);
    if (ruled_out > 0)
        g_string_append_printf(text, "; left out %u whose parts had clearly lost or were fragile",
                               ruled_out);
    if (missed > 0)
        g_string_append_printf(text, "; had no time for %u, which a longer --max-time would try",
                               missed);
    finding_add_sentence(pick->experiment, "%s.", text->str);
}

/* Values of an axis that no tried candidate has: the plainest gap in a search that was cut short.
 */
static void add_untried(const struct pick *pick, const struct axis *axis)
{
    const GPtrArray *candidates = pick->candidates;
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    EACH (const struct candidate, candidate, candidates)
        if (!candidate_is_untried(candidate) || candidate->is_ruled_out)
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
    const GPtrArray *candidates = pick->candidates;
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
    g_autoptr(GPtrArray) ranking = pick_ranking(pick, SCALE_FULL);
    const struct candidate *lean = pick_leanest(ranking);
    if (lean && !trial_result(trial, lean->variant.name))
        finding_add_sentence(
            pick->experiment, "%s needs only %s, but the final had no time for it.",
            lean->variant.name, words_bytes(lean->screenings[SCALE_FULL].bytes).text);
}

void pick_advise(const struct pick *pick)
{
    struct experiment *experiment = pick->experiment;
    const struct ranking ranking = pick->ranking;
    ranking_add_findings(experiment, &ranking, pick->against != NULL);
    if (!ranking.winner)
        finding_add_sentence(experiment,
                             "There is no winner, because no finalist passed its checks.");
    if (pick->shortening)
        finding_add_sentence(experiment,
                             "There was time for only %s. The whole may have another winner; raise "
                             "--max-time to use more.",
                             pick->shortening);
    if (ranking.exported && pick->nearby->len > 1 &&
        !result_has(ranking.exported, FIGURE_NEARBY_PROBES) &&
        !ranking.exported->texts[TEXT_PICK_FRAGILE])
        finding_add_sentence(experiment, "%s could not be tried on nearby keys; raise --max-time.",
                             ranking.exported->variant);
    add_missed_saving(pick, ranking.trial);
    add_stopped_user_code(pick);
    add_coverage(pick);
    for (size_t i = 0; searched_axis(i); i++)
        add_untried(pick, searched_axis(i));
    if (ranking.exported != ranking.winner)
        finding_add_sentence(experiment, "%s is not lab's to export%s", ranking.winner->variant,
                             ranking.exported ? "; the last line is for the best finalist that is."
                                              : ".");
    if (ranking.exported) {
        g_autofree char *command =
            text_new("%s > map.h", ranking.exported->texts[TEXT_PICK_EXPORT]);
        FINDING_ADD(experiment->findings, command_to_run, command);
    }
}
