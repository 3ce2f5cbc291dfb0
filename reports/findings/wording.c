/* Findings as sentences. */
#include <math.h>

#include "reports/findings/findings.h"

enum { NAMES_SHOWN = 4 };

/* A share is mentioned from this factor on, and its order once that changes it by the second. */
static const double LEAST_SHARE = 1.02, ORDER_MATTERS = 1.1;

/* With the table's size, where the experiment has that workload at several. */
static char *place_of(const struct experiment *experiment, const struct trial *trial)
{
    EACH (const struct trial, other, experiment->trials)
        if (other->entries != trial->entries && g_str_equal(other->workload, trial->workload))
            return g_strdup_printf("%s at %s entries", trial->where,
                                   words_count((double)trial->entries).text);
    return g_strdup(trial->where);
}

/* "jit is 2.0x faster than generic" */
static char *say_outcome(const struct trial *trial, const struct result *result)
{
    const char *link = verdict_differs(result->verdict)       ? "than"
                       : result_has(result, FIGURE_RATIO_LOW) ? "from"
                                                              : "against";
    return text_new("%s is %s %s %s", result->variant, words_outcome(result).text, link,
                    trial_baseline(trial)->variant);
}

static char *say_transfer(const struct experiment *experiment, const struct finding *finding,
                          const char *place)
{
    g_autofree char *origin = place_of(experiment, finding->from),
                    *outcome = say_outcome(finding->from, finding->other);
    return text_new("%s %s, and %s %s: %s.", outcome, origin, words_outcome(finding->result).text,
                    place, words_transfer(finding->transfer, finding->other, finding->result).text);
}

static char *say_best(const struct trial *trial, const struct result *result, const char *place)
{
    g_autofree char *outcome = say_outcome(trial, result);
    return text_new("%s %s%s.", outcome, place,
                    trial->results->len > 2 ? ", and no candidate does better" : "");
}

static char *say_time(const struct result *result, const char *place)
{
    const double population = result->figures[FIGURE_POPULATION];
    return text_new(
        "%s takes %s %s%s.", result->variant, words_time(result->figures[FIGURE_CPU_MEDIAN]).text,
        place,
        isnan(population)
            ? ""
            : words_printf(", and ends with %s live cells", words_count(population).text).text);
}

static int by_size(const void *a, const void *b)
{
    const double left = fabs(log(((const struct share *)a)->ratio)),
                 right = fabs(log(((const struct share *)b)->ratio));
    return (left < right) - (left > right);
}

static char *say_attribution(const struct result *result, const char *place)
{
    g_autoptr(GArray) shares = g_array_copy(result->attribution);
    g_array_sort(shares, by_size);
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free), idle = g_ptr_array_new();
    g_autoptr(GString) orders = g_string_new(NULL);
    const double whole = result->figures[FIGURE_RATIO];
    for (guint i = 0; i < shares->len; i++) {
        const struct share *share = &g_array_index(shares, struct share, i);
        const bool opposes = (share->ratio < 1) != (whole < 1);
        if (fabs(log(share->ratio)) < log(LEAST_SHARE))
            g_ptr_array_add(idle, (void *)share->noun);
        else
            sentences_add(parts, "%s from %s",
                          opposes ? words_change(share->ratio).text
                                  : words_factor(share->ratio).text,
                          share->noun);
        if (orders->len == 0 &&
            fabs(log(share->by_order[0] / share->by_order[1])) > log(ORDER_MATTERS))
            g_string_printf(orders,
                            " The order of the changes matters: %s makes it %s in one order and %s "
                            "in the other.",
                            share->noun, words_change(share->by_order[0]).text,
                            words_change(share->by_order[1]).text);
    }
    g_autofree char *rest = words_list(idle, idle->len);
    if (idle->len > 0)
        sentences_add(parts, "next to nothing from %s", rest);
    g_autofree char *list = words_list(parts, parts->len);
    return text_new("Why %s is %s %s: %s.%s", result->variant, words_change(whole).text, place,
                    list, orders->str);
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
    return text_new("The order %s has a rank correlation of %+.2f with the order %s%s.",
                    finding->from->where, finding->correlation, finding->trial->where,
                    telling ? "" : " (within noise)");
}

static char *say_payback(const struct trial *trial, const struct result *result)
{
    const double units = result->figures[FIGURE_PAYBACK];
    return text_new("Compiling %s takes %s, which pays back after %s %s %s.", result->variant,
                    words_time(result->figures[FIGURE_COMPILE_NS]).text, words_about(units).text,
                    units == 1 ? trial->unit : words_plural(trial->unit).text, trial->where);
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
    case FINDING_TIME:
        return say_time(result, place);
    case FINDING_BEST:
        return say_best(trial, result, place);
    case FINDING_ATTRIBUTION:
        return say_attribution(result, place);
    case FINDING_TRANSFER:
        return say_transfer(experiment, finding, place);
    case FINDING_SHARED_TRANSFER:
        return text_new("%s: %s %s.", names,
                        words_transfer(finding->transfer, finding->other, result).text, place);
    case FINDING_CORRELATION:
        return say_correlation(finding);
    case FINDING_PAYBACK:
        return say_payback(trial, result);
    case FINDING_SPREAD:
        return text_new("%s: %s.", spreads[finding->spread], names);
    default:
        return finding->text ? g_strdup(finding->text) : ranking_in_words(finding);
    }
}

GPtrArray *findings_in_words(const struct experiment *experiment)
{
    GPtrArray *sentences = g_ptr_array_new_with_free_func(g_free);
    EACH (const struct finding, finding, experiment->findings)
        g_ptr_array_add(sentences, say(experiment, finding));
    return sentences;
}
