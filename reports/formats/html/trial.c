/* One trial in full: its tables, explanations, distributions and code. */
#include "reports/charts/charts.h"
#include "reports/formats/columns.h"
#include "reports/formats/html/parts.h"

enum { SHOWN_NOTES = 6 };

static void write_row(GString *out, const struct trial *trial, const struct result *result,
                      const GPtrArray *columns, bool with_verdicts)
{
    markup(out, "<tr><th scope=\"row\">%s</th>", result->variant);
    if (with_verdicts)
        markup(
            out,
            "<td class=\"left\"><span class=\"badge %s\">%s</span></td><td class=\"left\">%s</td>",
            standing_names[standing_of(trial, result)], words_verdict(result).text,
            words_ratio(result).text);
    for (guint i = 0; i < columns->len; i++)
        markup(out, "<td>%s</td>", column_cell(columns->pdata[i], result).text);
    markup(out, "</tr>\n");
}

static void write_table(GString *out, const struct trial *trial, const GPtrArray *columns,
                        bool with_verdicts)
{
    markup(out, "<div class=\"scroll\" tabindex=\"0\"><table>\n<thead><tr><th>variant</th>");
    if (with_verdicts)
        markup(out, "<th class=\"left\">verdict</th><th class=\"left\">ratio (interval)</th>");
    for (guint i = 0; i < columns->len; i++)
        markup(out, "<th>%s</th>", column_heading(columns->pdata[i], trial).text);
    markup(out, "</tr></thead>\n<tbody>\n");
    g_autoptr(GPtrArray) results = results_by_ratio(trial);
    for (guint i = 0; i < results->len; i++)
        write_row(out, trial, results->pdata[i], columns, with_verdicts);
    markup(out, "</tbody></table></div>\n");
}

static void write_notes(GString *out, const struct trial *trial)
{
    g_autoptr(GPtrArray) problems = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) results = results_by_ratio(trial);
    EACH (const struct result, result, results) {
        if (result->texts[TEXT_PROBLEM])
            sentences_add(problems, "%s · %s", result->variant, result->texts[TEXT_PROBLEM]);
        g_autoptr(GPtrArray) all_notes = result_all_notes(result);
        EACH (const char, note, all_notes)
            sentences_add(notes, "%s · %s", result->variant, note);
    }
    html_sentences(out, "problems", problems, SHOWN_NOTES);
    html_sentences(out, "notes", notes, SHOWN_NOTES);
}

static void write_evidence(GString *out, const struct trial *trial)
{
    g_autoptr(GPtrArray) columns = g_ptr_array_new();
    columns_add_used(columns, evidence_columns, trial);
    if (columns->len == 0)
        return;
    markup(out, "<details><summary>Counters, compile time and settings</summary>\n");
    write_table(out, trial, columns, false);
    g_autofree char *common = trial_common_axes(trial, NULL);
    if (*common)
        markup(out, "<p class=\"notes soft\">All have%s.</p>\n", common);
    markup(out, "</details>\n");
}

void html_trial(GString *out, const struct trial *trial, bool is_open)
{
    const struct tally tally = tally_of_trial(trial);
    markup(out, "<details class=\"trial\"%s><summary>",
           is_open || tally.counts[STANDING_FAILED] ? " open" : "");
    html_tally(out, tally);
    markup(out, "<b>%s</b> <span class=\"soft\">%s</span></summary>\n", trial->name, trial->title);

    g_autoptr(GPtrArray) columns = g_ptr_array_new();
    columns_add_used(columns, time_columns, trial);
    columns_add_used(columns, key_evidence_columns, trial);
    write_table(out, trial, columns, trial_has_verdicts(trial));
    write_notes(out, trial);
    write_evidence(out, trial);
    html_code(out, trial);
    markup(out, "</details>\n");
}
