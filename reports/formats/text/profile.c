/* The busiest hotspots of one kind, each on a line. */
#include "reports/findings/profile.h"

#include "reports/formats/text/text.h"
#include "reports/hotspot_words.h"

enum { MOST_LINES = 8, INDENT = 2, HANGING = 10 };
/* A longer place or name pushes the rest of its own line aside. */
enum { WIDEST_COLUMN = 28 };

static int widened(int width, const char *text)
{
    return MAX(width, (int)MIN(strlen(text), WIDEST_COLUMN));
}

void text_write_hotspots(struct terminal terminal, const struct profile *profile,
                         const struct finding *finding)
{
    const char *kind = json_string_value(json_object_get(finding->fields, "of"));
    if (!finding_is(finding, &profile_share) || !kind)
        return;
    g_autoptr(GPtrArray) shown = g_ptr_array_new();
    int intervals = 0, places = 0, functions = 0;
    EACH (const struct hotspot, hotspot, profile->hotspots) {
        if (!g_str_equal(hotspot_kind_names[hotspot->kind], kind) || shown->len == MOST_LINES ||
            (hotspot->share.estimate < NOTABLE_SHARE && shown->len > 0))
            continue;
        g_auto(HotspotWords) words = hotspot_words(profile, hotspot);
        intervals = widened(intervals, words.interval.text);
        places = widened(places, words.place);
        functions = widened(functions, hotspot->place.function);
        g_ptr_array_add(shown, (void *)hotspot);
    }
    EACH (const struct hotspot, hotspot, shown) {
        g_auto(HotspotWords) words = hotspot_words(profile, hotspot);
        g_autofree char *line = g_strdup_printf("%4s %-*s  %-*s  %-*s  %s", words.share.text,
                                                intervals, words.interval.text, places, words.place,
                                                functions, hotspot->place.function, words.seen);
        const uint32_t padding = (uint32_t)strspn(line, " ");
        terminal_paragraph(terminal, INK_PLAIN, INDENT + padding, HANGING, "%s", g_strstrip(line));
    }
}
