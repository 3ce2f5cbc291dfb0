/* Findings as sentences. */
#include "reports/findings/findings.h"

enum { NAMES_SHOWN = 4 };

/* With the table's size, where the experiment has that workload at several. */
static char *place_of(const struct experiment *experiment, const struct trial *trial)
{
    EACH (const struct trial, other, experiment->trials)
        if (other->entries != trial->entries && g_str_equal(other->workload, trial->workload))
            return g_strdup_printf("%s at %s entries", trial->where,
                                   words_count((double)trial->entries).text);
    return g_strdup(trial->where);
}

static char *say_transfer(const struct experiment *experiment, const struct finding *finding,
                          const char *place)
{
    const struct result *before = finding->other, *after = finding->result;
    const bool repeats_direction =
        verdict_differs(after->verdict) && after->verdict == before->verdict;
    g_autofree char *origin = place_of(experiment, finding->from);
    return text_new("%s: %s %s, %s %s: %s.", after->variant, words_outcome(before).text, origin,
                    repeats_direction ? words_factor(after->figures[FIGURE_RATIO]).text
                                      : words_outcome(after).text,
                    place, words_fate(finding->transfer, before, after).text);
}

static bool found_a_difference(const struct trial *trial)
{
    EACH (const struct result, result, trial->results)
        if (verdict_differs(result->verdict) || result->status == STATUS_PATHOLOGICAL)
            return true;
    return false;
}

static char *say_correlation(const struct finding *finding)
{
    const bool telling = found_a_difference(finding->from) && found_a_difference(finding->trial);
    return text_new("Rank correlation with the order %s: %s %+.2f%s%s.", finding->trial->where,
                    finding->from->name, finding->correlation, telling ? "" : " (within noise)",
                    finding->trial->results->len == 2 ? ", of only two variants" : "");
}

static char *say_payback(const struct trial *trial, const struct result *result)
{
    const double units = result->figures[FIGURE_PAYBACK];
    return text_new("Compiling %s takes %s, which pays back after %s %s %s.", result->variant,
                    words_time(result->figures[FIGURE_COMPILE_NS]).text, words_about(units).text,
                    units == 1 ? trial->unit : words_plural(trial->unit).text, trial->where);
}

static struct words memory_of(const struct result *result)
{
    return result_has(result, FIGURE_TABLE_BYTES) ? words_bytes(result->figures[FIGURE_TABLE_BYTES])
                                                  : words_printf("unknown memory");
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

static char *say_memory(const struct result *lean, const struct result *winner, struct ratio ratio)
{
    if (lean == winner)
        return text_new("Memory: no finalist needs clearly less than its %s.",
                        memory_of(winner).text);
    const struct words slower = words_printf("is %s", words_change(ratio.estimate).text);
    return text_new("Memory: %s needs %s instead of %s, and %s.", lean->variant,
                    memory_of(lean).text, memory_of(winner).text,
                    verdict_of(ratio, negligible_ratio(lean)) == VERDICT_SLOWER
                        ? slower.text
                        : "was not shown to be slower");
}

static char *say(const struct experiment *experiment, const struct finding *finding)
{
    static const char *const spreads[SPREAD_COUNT] = {
        [SPREAD_CLUSTERED] = "Clustered, in fewer slots than chance would give",
        [SPREAD_RANDOM] = "As good as a random function",
        [SPREAD_EVEN] = "More even than a random function",
    };
    const struct trial *trial = finding->trial;
    const struct result *result = finding->result;
    const guint shown = finding->kind == FINDING_SPREAD ? 2 * NAMES_SHOWN : NAMES_SHOWN;
    g_autofree char *place = trial && trial->where ? place_of(experiment, trial) : NULL;
    g_autofree char *names = finding->names ? words_list(finding->names, shown) : NULL;
    switch (finding->kind) {
    case FINDING_BEST:
        return text_new("%s%s is %s %s, against %s.", result->variant,
                        trial->results->len > 2 ? ", the best candidate," : "",
                        words_outcome(result).text, place, trial_baseline(trial)->variant);
    case FINDING_TRANSFER:
        return say_transfer(experiment, finding, place);
    case FINDING_SHARED_FATE:
        return text_new("%s: %s %s.", names,
                        words_fate(finding->transfer, finding->other, result).text, place);
    case FINDING_CORRELATION:
        return say_correlation(finding);
    case FINDING_PAYBACK:
        return say_payback(trial, result);
    case FINDING_SPREAD:
        return text_new("%s: %s.", spreads[finding->spread], names);
    case FINDING_WINNER:
    case FINDING_LEADER:
        return say_winner(trial, result, finding->kind == FINDING_WINNER);
    case FINDING_TIE:
        return text_new("Tie: %s %s (%.2f to %.2f times its time), at %s.", result->variant,
                        verdict_of(finding->ratio, negligible_ratio(result)) == VERDICT_SAME
                            ? "is as fast as the winner"
                            : "could not be told from the winner",
                        finding->ratio.low, finding->ratio.high, memory_of(result).text);
    case FINDING_NO_TIE:
        return g_strdup("No ties: every other finalist is slower.");
    case FINDING_MEMORY:
        return say_memory(result, finding->other, finding->ratio);
    default:
        return g_strdup(finding->text);
    }
}

GPtrArray *findings_in_words(const struct experiment *experiment)
{
    GPtrArray *sentences = g_ptr_array_new_with_free_func(g_free);
    EACH (const struct finding, finding, experiment->findings)
        g_ptr_array_add(sentences, say(experiment, finding));
    return sentences;
}
