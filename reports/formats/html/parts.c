#include "reports/formats/html/parts.h"

static void write_items(GString *out, const char *class, const GPtrArray *sentences, guint from,
                        guint to)
{
    markup(out, "<ul class=\"%s\">\n", class);
    for (guint i = from; i < to; i++)
        markup(out, "<li>%s</li>\n", (const char *)sentences->pdata[i]);
    markup(out, "</ul>\n");
}

void html_sentences(GString *out, const char *class, const GPtrArray *sentences, guint shown)
{
    const bool folds = sentences->len > shown + 2;
    if (sentences->len > 0)
        write_items(out, class, sentences, 0, folds ? shown : sentences->len);
    if (!folds)
        return;
    markup(out, "<details><summary>%u more</summary>\n", sentences->len - shown);
    write_items(out, class, sentences, shown, sentences->len);
    markup(out, "</details>\n");
}

void html_tally(GString *out, struct tally tally)
{
    markup(out, "<span class=\"tally\">");
    for (enum standing standing = 0; standing < STANDING_UNJUDGED; standing++)
        if (tally.counts[standing] > 0)
            markup(out, "<span class=\"badge %s\">%u %s</span> ", standing_names[standing],
                   tally.counts[standing], standing_names[standing]);
    markup(out, "</span>");
}

void html_charts(GString *out, const GString *charts)
{
    if (charts->len > 0)
        g_string_append_printf(out, "<div class=\"charts\">\n%s</div>\n", charts->str);
}
