#include "reports/findings/search.h"

#include "reports/finding_kind.h"

FINDING_KIND(search_coverage, FIELD(tried), FIELD(on_sample), FIELD(too_large), FIELD(ruled_out),
             FIELD(missed))
{
    const uint32_t all = it->tried + it->ruled_out + it->missed;
    g_autoptr(GString) text = g_string_new(NULL);
    g_string_printf(text, "Tried %u of %u variant%s", it->tried, all, all == 1 ? "" : "s");
    if (it->on_sample > 0)
        g_string_append_printf(text, ", %u of them only on a sample", it->on_sample);
    if (it->too_large > 0)
        g_string_append_printf(text, "; %u did not fit in --max-memory", it->too_large);
    if (it->ruled_out > 0)
        g_string_append_printf(text, "; left out %u whose parts had clearly lost or were fragile",
                               it->ruled_out);
    if (it->missed > 0)
        g_string_append_printf(text, "; had no time for %u, which a longer --max-time would try",
                               it->missed);
    return text_new("%s.", text->str);
}

FINDING_KIND(search_never_tried, FIELD(flag), FIELD(values))
{
    g_autoptr(GString) list = g_string_new(NULL);
    EACH (const char, value, it->values)
        g_string_append_printf(list, "%s%s", list->len ? "," : "", value);
    return text_new("Never tried: --%s=%s.", it->flag, list->str);
}

static void append_part(GString *text, uint64_t part, uint64_t whole, const char *unit)
{
    if (part < whole)
        g_string_append_printf(text, "%sthe first %s of the %s %s", text->len ? " and " : "",
                               words_count((double)part).text, words_count((double)whole).text,
                               unit);
}

FINDING_KIND(search_shortened, FIELD(keys), FIELD(all_keys), FIELD(operations),
             FIELD(all_operations))
{
    g_autoptr(GString) part = g_string_new(NULL);
    append_part(part, it->keys, it->all_keys, "keys");
    append_part(part, it->operations, it->all_operations, "operations");
    return text_new("There was time for only %s. The whole may have another winner; raise "
                    "--max-time to use more.",
                    part->str);
}

FINDING_KIND(search_dropped_user_code, FIELD(variant))
{
    return text_new("Your own code, as in %s, fell too far behind to reach the final; time it "
                    "with `lab replay` or `lab micro --kernel=table`.",
                    it->variant);
}

FINDING_KIND(search_missed_saving, FIELD(variant), FIELD(bytes))
{
    return text_new("%s needs only %s, but the final had no time for it.", it->variant,
                    words_bytes(it->bytes).text);
}

FINDING_KIND(search_skipped_nearby_keys, FIELD(result))
{
    return text_new("%s could not be tried on nearby keys; raise --max-time.", it->result->variant);
}

FINDING_KIND(search_winner_not_exported, FIELD(winner), FIELD(exported))
{
    return text_new("%s is not lab's to export%s.", it->winner->variant,
                    it->exported ? "; the last line is for the best finalist that is" : "");
}

PLAIN_FINDING_KIND(search_has_no_winner,
                   "There is no winner, because no finalist passed its checks.");
