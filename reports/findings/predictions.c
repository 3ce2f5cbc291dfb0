#include "reports/findings/predictions.h"

#include "reports/finding_kind.h"

enum { MOST_NAMED = 4 };

FINDING_KIND(site_share, FIELD(share), FIELD(program_ns))
{
    return text_new("These maps take about %s of the program's %s.", words_percent(it->share).text,
                    words_time(it->program_ns).text);
}

FINDING_KIND(predicted_saving, FIELD(result), FIELD(share), FIELD(ns))
{
    return text_new("With %s it would save about %s ms, or %s of the run.", it->result->variant,
                    words_number(it->ns / 1e6).text, words_percent(it->share).text);
}

static const char *const withholding_names[WITHHOLDINGS] = {
    [WITHHELD_PARTIAL] = "partial",
    [WITHHELD_FOLLOWS_ORDER] = "follows-order",
    [WITHHELD_LARGE_VALUES] = "large-values",
    [WITHHELD_OTHER_SETTINGS] = "other-settings",
    [WITHHELD_REPLAY_TOO_FAST] = "replay-too-fast",
    [WITHHELD_REPLAY_TOO_SLOW] = "replay-too-slow",
    [WITHHELD_BORROWED_TEXTS] = "borrowed-texts",
    [WITHHELD_TOO_CLOSE] = "too-close",
};

static char *say_reason(const struct prediction_withheld *it)
{
    switch (it->reason) {
    case WITHHELD_PARTIAL:
        return g_strdup("only a part of the site's operations was replayed");
    case WITHHELD_FOLLOWS_ORDER:
        return g_strdup("the program keeps taking its map's first entry, and would do other work "
                        "on a table with another order");
    case WITHHELD_LARGE_VALUES:
        return g_strdup("the site's entries are larger than those that a replay can hold");
    case WITHHELD_OTHER_SETTINGS:
        return g_strdup("the replay's --value-size, --text-keys or --reserve is not the program's");
    case WITHHELD_REPLAY_TOO_FAST:
        return text_new("the replay takes only %s of the time that the program spends there; the "
                        "rest may go to its own hash, to copying entries, or to unoptimised code",
                        words_percent(it->coverage).text);
    case WITHHELD_REPLAY_TOO_SLOW:
        return g_strdup("the replay takes far longer than the program spends there");
    case WITHHELD_BORROWED_TEXTS:
        return g_strdup("the program's map owns its texts, and the replay did not copy them");
    default:
        return g_strdup("the replay does not show surely enough whether the program would gain");
    }
}

FINDING_KIND(prediction_withheld, FIELD(site), FIELD(variants),
             ENUM_FIELD(reason, withholding_names), FIELD(coverage))
{
    g_autofree char *variants = words_list(it->variants, MOST_NAMED), *reason = say_reason(it);
    return text_new("There is no prediction for %s at %s, because %s.", variants, it->site, reason);
}

PLAIN_FINDING_KIND(
    site_is_opaque,
    "An opaque key has a hash or an equality of its own. A trace holds that hash in "
    "place of the key, so a replay neither hashes nor compares the keys themselves.");

PLAIN_FINDING_KIND(site_has_assertions,
                   "The program is built without -DNDEBUG, so the C++ tables in its replay run "
                   "their assertions too, which slows some far more than others.");
