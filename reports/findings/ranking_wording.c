/* The findings of a final, as sentences. */
#include "reports/findings/findings.h"

static struct words memory_of(const struct result *result)
{
    return result_has(result, FIGURE_TABLE_BYTES) ? words_bytes(result->figures[FIGURE_TABLE_BYTES])
                                                  : words_printf("unknown memory");
}

static enum verdict verdict_in(const struct finding *finding)
{
    return verdict_of(finding->ratio, negligible_ratio(finding->result));
}

static char *say_winner(const struct trial *trial, const struct result *winner, bool is_confirmed)
{
    const struct words speed = words_printf(
        "%s per %s and ", words_time(winner->figures[FIGURE_NS_PER_UNIT]).text, trial->unit);
    return text_new(
        "%s: %s, at %s%s.%s", is_confirmed ? "Winner" : "Unconfirmed leader", winner->variant,
        result_has(winner, FIGURE_NS_PER_UNIT) ? speed.text : "", memory_of(winner).text,
        is_confirmed
            ? ""
            : " The final had too few rounds for a verdict; raise --max-time or --rounds.");
}

static struct words outcome_in(const struct finding *finding)
{
    const enum verdict verdict = verdict_in(finding);
    if (verdict_differs(verdict))
        return words_change(finding->ratio.estimate);
    return words_printf(verdict == VERDICT_SAME ? "as fast" : "not clearly different");
}

static char *say_switch(const struct finding *finding)
{
    const struct result *ours = finding->result, *theirs = finding->other;
    const enum verdict verdict = verdict_in(finding);
    const bool is_fragile = ours->texts[TEXT_PICK_FRAGILE] != NULL;
    const char *advice = is_fragile                        ? "Keep"
                         : verdict == VERDICT_FASTER       ? "Switch from"
                         : verdict == VERDICT_INCONCLUSIVE ? "No clear reason to leave"
                                                           : "Keep";
    return text_new("%s %s: the best of lab's own, %s, is %s, and needs %s against %s.", advice,
                    theirs->variant, ours->variant,
                    is_fragile ? "fragile" : outcome_in(finding).text, memory_of(ours).text,
                    memory_of(theirs).text);
}

static char *say_fragile(const struct finding *finding)
{
    const struct result *result = finding->result;
    g_autofree char *collapse =
        result_has(result, FIGURE_NEARBY_PROBES)
            ? text_new("on the same keys %s it takes at least %s the probes that random keys do",
                       result->texts[TEXT_PICK_FRAGILE],
                       words_factor(result->figures[FIGURE_NEARBY_PROBES]).text)
            : g_strdup("its hash and index collapse on nearby keys");
    if (result == finding->other)
        return text_new("It is fragile: %s. Allow other values of --hash and --index.", collapse);
    return text_new("%s is %s here, but fragile: %s.", result->variant, outcome_in(finding).text,
                    collapse);
}

static char *say_memory(const struct finding *finding)
{
    const struct words slower = words_printf("is %s", words_change(finding->ratio.estimate).text);
    return text_new("Memory: %s needs %s instead of %s, and %s.", finding->result->variant,
                    memory_of(finding->result).text, memory_of(finding->other).text,
                    verdict_in(finding) == VERDICT_SLOWER ? slower.text
                                                          : "was not shown to be slower");
}

char *ranking_in_words(const struct finding *finding)
{
    const struct result *result = finding->result;
    switch (finding->kind) {
    case FINDING_SWITCH:
        return say_switch(finding);
    case FINDING_BEATEN:
        return text_new("It is %s than %s.", words_change(1 / finding->ratio.estimate).text,
                        result->variant);
    case FINDING_HOLDS:
        return text_new(
            "It holds on nearby keys, with at most %.1f times the probes that random keys take.",
            result->figures[FIGURE_NEARBY_PROBES]);
    case FINDING_FRAGILE:
        return say_fragile(finding);
    case FINDING_TIE:
        return text_new("Tie: %s %s (%.2f to %.2f times its time), at %s.", result->variant,
                        verdict_in(finding) == VERDICT_SAME ? "is as fast as the winner"
                                                            : "could not be told from the winner",
                        finding->ratio.low, finding->ratio.high, memory_of(result).text);
    case FINDING_MEMORY:
        return say_memory(finding);
    default:
        return say_winner(finding->trial, result, finding->kind == FINDING_WINNER);
    }
}
