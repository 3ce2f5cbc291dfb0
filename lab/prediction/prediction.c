/* From the times of a replay to the time of the whole program. */
#include "lab/prediction/prediction.h"

#include <math.h>

#include "lab/libraries/library.h"

/*
 * A replay has the caches to itself and overlaps its operations, which favours some tables more
 * than others. Its ratio is trusted only up to this factor.
 */
static const double REPLAY_MARGIN = 1.3;
/* Any new build lays its code out anew, which can change a program's time by this share. */
static const double LAYOUT_MARGIN = 0.03;
/* The replay's time over the program's at the site. Its own loop adds some, so more is allowed. */
static const double LEAST_COVERAGE = 0.5, MOST_COVERAGE = 3;
/* A table that keeps no hashes calls the program's hash again as it grows. */
static const double MOST_HASHES_PER_KEY = 2;

double prediction_ratio(struct prediction prediction)
{
    const bool is_sure = prediction.high < 1 - LAYOUT_MARGIN || prediction.low > 1 + LAYOUT_MARGIN;
    return is_sure ? prediction.estimate : NAN;
}

struct prediction prediction_combine(struct prediction one, struct prediction other)
{
    return (struct prediction){one.estimate + other.estimate - 1, one.low + other.low - 1,
                               one.high + other.high - 1, one.flaw ? one.flaw : other.flaw};
}

static double coverage_of(const struct recorded_site *recorded, const struct trial *replay)
{
    const struct trace_site *site = recorded->site;
    return trial_baseline(replay)->figures[FIGURE_NS_PER_UNIT] * (double)site->operations /
           (site->share * recorded->program_ns);
}

static bool was_set_otherwise(const struct result *result, const char *axis, uint64_t number)
{
    const char *value = pairs_value(result->axes, axis);
    return value && g_ascii_strtoull(value, NULL, 10) != number;
}

/* A table without that axis is only lent its texts. */
static bool copies_texts(const struct result *result)
{
    const char *text_keys = pairs_value(result->axes, "text-keys");
    return text_keys && !g_str_equal(text_keys, text_keys_choices[TEXT_VIEW].name);
}

static bool is_like_site(const struct result *own, const struct trace_site *site)
{
    return !was_set_otherwise(own, "reserve", 0) &&
           !was_set_otherwise(own, "value-size", site_played_value_size(site)) &&
           copies_texts(own) == site->usage.owns_texts;
}

/* Why the replay of that result does not stand for the program, if it does not. */
static enum withholding flaw_of(const struct recorded_site *recorded, const struct trial *replay,
                                const struct result *result)
{
    const struct trace_site *site = recorded->site;
    const uint64_t value_size = site_played_value_size(site);
    const double coverage = coverage_of(recorded, replay);
    if (!result || !result_has(result, FIGURE_RATIO) || isnan(coverage))
        return WITHHELD_UNTIMED;
    if (replay->work < site->operations)
        return WITHHELD_PARTIAL;
    if (replay->follows_order)
        return WITHHELD_FOLLOWS_ORDER;
    if (site_value_size(site) > value_size)
        return WITHHELD_LARGE_VALUES;
    if (!is_like_site(trial_baseline(replay), site) ||
        was_set_otherwise(result, "value-size", value_size))
        return WITHHELD_OTHER_SETTINGS;
    if (site->usage.owns_texts && !copies_texts(result))
        return WITHHELD_BORROWED_TEXTS;
    if (coverage < LEAST_COVERAGE)
        return WITHHELD_REPLAY_TOO_FAST;
    return coverage > MOST_COVERAGE ? WITHHELD_REPLAY_TOO_SLOW : NOT_WITHHELD;
}

/* Of the time at the site, as it would be in the program. */
static struct prediction site_ratio(const struct recorded_site *recorded,
                                    const struct result *result)
{
    const double *figures = result->figures, estimate = figures[FIGURE_RATIO];
    const bool has_interval = result_has(result, FIGURE_RATIO_LOW);
    struct prediction ratio = {
        estimate,
        (has_interval ? figures[FIGURE_RATIO_LOW] : estimate / REPLAY_MARGIN) / REPLAY_MARGIN,
        (has_interval ? figures[FIGURE_RATIO_HIGH] : estimate * REPLAY_MARGIN) * REPLAY_MARGIN};
    if (recorded->site->is_opaque) {
        /* What the replay lacks may all go to the program's hash, which no table makes faster. */
        const double covered = MIN(coverage_of(recorded, result->trial), 1);
        ratio.low = MIN(ratio.low, covered * ratio.low + 1 - covered);
        ratio.high = MAX(ratio.high, covered * ratio.high + MOST_HASHES_PER_KEY * (1 - covered));
    }
    return ratio;
}

static double whole_ratio(const struct trace_site *site, double ratio_at_site)
{
    return 1 + site->share * (ratio_at_site - 1);
}

struct prediction prediction_of(const struct recorded_site *recorded, const struct trial *replay,
                                const struct result *result)
{
    const struct trace_site *site = recorded->site;
    const enum withholding flaw = flaw_of(recorded, replay, result);
    if (flaw) /* then the site may take no time at all, or any time */
        return (struct prediction){result ? whole_ratio(site, result->figures[FIGURE_RATIO]) : NAN,
                                   whole_ratio(site, 0), INFINITY, flaw};
    const struct prediction ratio = site_ratio(recorded, result);
    return (struct prediction){whole_ratio(site, ratio.estimate), whole_ratio(site, ratio.low),
                               whole_ratio(site, ratio.high), NOT_WITHHELD};
}

static enum withholding withholding_of(struct prediction prediction)
{
    if (prediction.flaw)
        return prediction.flaw;
    return isnan(prediction_ratio(prediction)) ? WITHHELD_TOO_CLOSE : NOT_WITHHELD;
}

/* `reasons` has one for each result. The first is the baseline, which needs no prediction. */
static void add_notes(const struct recorded_site *recorded, const struct trial *replay,
                      const enum withholding *reasons)
{
    struct findings *notes = replay->experiment->notes;
    for (enum withholding reason = WITHHELD_UNTIMED + 1; reason < WITHHOLDINGS; reason++) {
        g_autoptr(GPtrArray) variants = g_ptr_array_new();
        for (guint i = 1; i < replay->results->len; i++)
            if (reasons[i] == reason)
                g_ptr_array_add(variants, ((struct result *)replay->results->pdata[i])->variant);
        if (variants->len > 0)
            FINDING_ADD(notes, prediction_withheld, recorded->site->name, variants, reason,
                        coverage_of(recorded, replay));
    }
    if (recorded->site->is_opaque)
        finding_add(notes, &site_is_opaque, NULL);
    if (recorded->site->usage.has_assertions)
        finding_add(notes, &site_has_assertions, NULL);
}

void prediction_record(const struct recorded_site *recorded, struct trial *replay)
{
    g_autofree enum withholding *reasons = g_new0(enum withholding, replay->results->len);
    for (guint i = 0; i < replay->results->len; i++) {
        struct result *result = replay->results->pdata[i];
        const struct prediction prediction = prediction_of(recorded, replay, result);
        result->figures[FIGURE_PREDICTED_RATIO] = prediction_ratio(prediction);
        reasons[i] = withholding_of(prediction);
    }
    add_notes(recorded, replay, reasons);
}

const struct table *site_library(const struct trace_site *site)
{
    const struct peer *peer = site ? peer_named(site->library) : NULL;
    return peer && peer_check_installed(peer, NULL) ? peer_table(peer) : NULL;
}
