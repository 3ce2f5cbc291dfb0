/* Each hotspot, with its line of source beside its machine code. */
#include "reports/formats/html/parts.h"
#include "reports/hotspot_words.h"

enum { MOST_OPEN = 3, MOST_VALUES = 8 };

static const char *const KINDS[HOTSPOT_KINDS] = {"map", "division", "indirect call", "function"};

static void write_values(GString *out, const struct hotspot *hotspot)
{
    if (hotspot->values->len == 0)
        return;
    if (hotspot->kind == HOTSPOT_DIVISION)
        markup(out, "<h3>Divisors (%s, %u bits)</h3>\n", hotspot->is_signed ? "signed" : "unsigned",
               hotspot->width);
    else
        markup(out, "<h3>Targets</h3>\n");
    markup(out, "<dl>\n");
    for (guint i = 0; i < MIN(hotspot->values->len, MOST_VALUES); i++) {
        const struct seen_value *value = hotspot->values->pdata[i];
        markup(out, "<dt>%s</dt><dd>%s</dd>\n", words_percent(value->frequency).text, value->text);
    }
    markup(out, "</dl>\n");
}

static void write_machine_code(GString *out, const char *listing)
{
    g_auto(GStrv) lines = g_strsplit(listing, "\n", -1);
    markup(out, "<figure><figcaption>Machine code</figcaption><pre tabindex=\"0\">");
    for (char **line = lines; *line; line++)
        if (**line)
            markup(out, **line == '>' ? "<mark>%s</mark>\n" : "%s\n", *line);
    markup(out, "</pre></figure>\n");
}

static void write_hotspot(GString *out, const struct profile *profile,
                          const struct hotspot *hotspot, bool is_open)
{
    g_auto(HotspotWords) words = hotspot_words(profile, hotspot);
    markup(out,
           "<details class=\"trial hotspot\"%s><summary><meter value=\"%.3f\" "
           "aria-label=\"share\"></meter><b>%s</b> <span class=\"badge\">%s</span><code>%s</code>"
           "<span class=\"soft\">%s %s</span></summary>\n",
           is_open ? " open" : "", hotspot->share.estimate, words.share.text, KINDS[hotspot->kind],
           hotspot->place.function, words.place, words.seen);
    markup(out, "<p class=\"soft\">%s %s of the run's CPU time, which is %s.</p>\n",
           words.share.text, words.interval.text,
           words_time(hotspot->share.estimate * profile->cpu_ns).text);
    markup(out, "<div class=\"code\">\n<div>\n");
    if (hotspot->source)
        markup(out, "<figure><figcaption>%s</figcaption><pre class=\"source\">%s</pre></figure>\n",
               words.place, hotspot->source);
    write_values(out, hotspot);
    markup(out, "</div>\n");
    if (hotspot->machine_code)
        write_machine_code(out, hotspot->machine_code);
    markup(out, "</div></details>\n");
}

void html_profile(GString *out, const struct profile *profile)
{
    uint32_t open = 0;
    EACH (const struct hotspot, hotspot, profile->hotspots)
        if (hotspot->share.estimate >= NOTABLE_SHARE)
            write_hotspot(out, profile, hotspot,
                          hotspot->kind != HOTSPOT_FUNCTION && open++ < MOST_OPEN);
}
