/* The baseline's code beside a candidate's, with the lines that only one of them has marked. */
#include "reports/charts/charts.h"
#include "reports/formats/html/parts.h"

/* Each pair repeats the baseline's code, so only the fastest few are shown. */
enum { MOST_PAIRS = 3 };

/* A line is the same line at another depth. */
static const char *substance_of(const char *line)
{
    return line + strspn(line, " ");
}

static char **lines_of(const char *text)
{
    g_autoptr(GString) spaced = g_string_new(NULL);
    for (; *text; text++)
        g_string_append_len(spaced, *text == '\t' ? "    " : text, *text == '\t' ? 4 : 1);
    return g_strsplit(g_strchomp(spaced->str), "\n", -1);
}

static void write_side(GString *out, const char *name, char **lines, char **others)
{
    g_autoptr(GHashTable) shared = g_hash_table_new(g_str_hash, g_str_equal);
    for (; *others; others++)
        g_hash_table_add(shared, (void *)substance_of(*others));
    markup(out, "<figure><figcaption>%s</figcaption><pre tabindex=\"0\">", name);
    for (; *lines; lines++)
        markup(out,
               g_hash_table_contains(shared, substance_of(*lines)) ? "%s\n" : "<mark>%s</mark>\n",
               *lines);
    markup(out, "</pre></figure>\n");
}

static bool write_pair(GString *out, const struct result *baseline, const struct result *candidate,
                       enum text text, const char *language)
{
    if (!baseline->texts[text] || !candidate->texts[text])
        return false;
    g_auto(GStrv) left = lines_of(baseline->texts[text]), right = lines_of(candidate->texts[text]);
    markup(out, "<details><summary>%s: %s and %s</summary><div class=\"code\">\n", language,
           baseline->variant, candidate->variant);
    write_side(out, baseline->variant, left, right);
    write_side(out, candidate->variant, right, left);
    markup(out, "</div></details>\n");
    return true;
}

void html_code(GString *out, const struct trial *trial)
{
    const struct result *baseline = trial_baseline(trial);
    g_autoptr(GPtrArray) ranked = results_by_ratio(trial);
    for (guint i = 0, pairs = 0; i < ranked->len && pairs < MOST_PAIRS; i++) {
        if (ranked->pdata[i] == baseline)
            continue;
        const bool has_c = write_pair(out, baseline, ranked->pdata[i], TEXT_C, "Generated C");
        const bool has_assembly =
            write_pair(out, baseline, ranked->pdata[i], TEXT_ASSEMBLY, "Machine code");
        pairs += has_c || has_assembly;
    }
}
