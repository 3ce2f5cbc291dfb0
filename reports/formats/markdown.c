/* GitHub-flavoured Markdown: the verdict, then the findings, then the tables folded away. */
#include <inttypes.h>

#include "reports/finding.h"
#include "reports/formats/columns.h"
#include "reports/formats/format.h"
#include "reports/hotspot_words.h"
#include "reports/saved/saved.h"
#include "reports/tally.h"
#include "reports/writing/markup.h"
#include "reports/writing/terminal.h"

static void write_list(GString *out, const struct findings *findings)
{
    EACH (const struct finding, finding, findings->items)
        markdown(out, "- %s\n", finding->sentence);
    if (findings->items->len > 0)
        markdown(out, "\n");
}

static void write_verdict(GString *out, const struct run *run)
{
    g_autofree char *tally = tally_words(tally_of(run));
    markdown(out, "## lab: %s\n\n",
             tally          ? tally
             : run->profile ? "where the time goes"
                            : "no comparisons");
    EACH (const struct experiment, experiment, run->experiments) {
        if (experiment->study)
            markdown(out, "### %s: %s\n\n", experiment->study, experiment->question);
        write_list(out, experiment->findings);
    }
    EACH (const struct finding, warning, run->warnings->items)
        markdown(out, "> **Warning:** %s\n\n", warning->sentence);
}

static void write_profile(GString *out, const struct profile *profile)
{
    markdown(out, "| share (interval) | kind | place | function | seen |\n|--:|---|---|---|---|\n");
    EACH (const struct hotspot, hotspot, profile->hotspots) {
        g_auto(HotspotWords) words = hotspot_words(profile, hotspot);
        if (hotspot->share.estimate >= NOTABLE_SHARE)
            markdown(out, "| %s %s | %s | %s | %s | %s |\n", words.share.text, words.interval.text,
                     hotspot_kind_names[hotspot->kind], words.place, hotspot->place.function,
                     words.seen);
    }
    markdown(out, "\n");
}

/* Each line is indented, which makes a code block that no text can end. */
static void write_origin(GString *out, const struct run *run)
{
    const char *cpu = pairs_value(run->machine, "cpu");
    markdown(out,
             "Measured by lab %s on %s, with seed %s. Ratios are CPU time over the baseline's. To "
             "repeat it:\n\n",
             run->version, cpu ? cpu : "an unknown processor",
             words_printf("%" PRIu64, run->seed).text);
    g_autofree char *command = repeat_command(run), *safe = terminal_safe(command);
    g_autoptr(GString) block = g_string_new(safe);
    g_string_replace(block, "\n", "\n    ", 0);
    g_string_append_printf(out, "    %s\n\n", block->str);
}

static void write_row(GString *out, const struct trial *trial, const struct result *result,
                      const GPtrArray *columns)
{
    markdown(out, "| %s |", result->variant);
    if (trial_has_verdicts(trial))
        markdown(out,
                 standing_of(trial, result) <= STANDING_SLOWER ? " **%s** | %s |" : " %s | %s |",
                 words_verdict(result).text, words_ratio(result).text);
    for (guint i = 0; i < columns->len; i++)
        markdown(out, " %s |", column_cell(columns->pdata[i], result).text);
    markdown(out, "\n");
}

static void write_table(GString *out, const struct trial *trial)
{
    g_autoptr(GPtrArray) columns = g_ptr_array_new();
    columns_add_used(columns, time_columns, trial);
    columns_add_used(columns, key_evidence_columns, trial);
    const bool has_verdicts = trial_has_verdicts(trial);
    markdown(out, has_verdicts ? "| variant | verdict | ratio (interval) |" : "| variant |");
    for (guint i = 0; i < columns->len; i++)
        markdown(out, " %s |", column_heading(columns->pdata[i], trial).text);
    markdown(out, has_verdicts ? "\n|---|---|---|" : "\n|---|");
    for (guint i = 0; i < columns->len; i++)
        markdown(out, "--:|");
    markdown(out, "\n");
    for (guint i = 0; i < trial->results->len; i++)
        write_row(out, trial, trial->results->pdata[i], columns);
    markdown(out, "\n");
}

static void write_trial(GString *out, const struct trial *trial)
{
    markdown(out, "#### %s: %s\n\n", trial->name, trial->title);
    write_table(out, trial);
    const size_t before_notes = out->len;
    EACH (const struct result, result, trial->results) {
        if (result->texts[TEXT_PROBLEM])
            markdown(out, "- %s: %s\n", result->variant, result->texts[TEXT_PROBLEM]);
        g_autoptr(GPtrArray) all_notes = result_all_notes(result);
        EACH (const char, note, all_notes)
            markdown(out, "- %s: %s\n", result->variant, note);
    }
    if (out->len > before_notes)
        markdown(out, "\n");
}

static void write_markdown(GString *out, const struct run *run, struct style style G_GNUC_UNUSED)
{
    const size_t start = out->len;
    write_verdict(out, run);
    if (run->profile)
        write_profile(out, run->profile);
    write_origin(out, run);
    EACH (const struct experiment, experiment, run->experiments) {
        g_autofree char *name = g_strdelimit(
            experiment->study ? text_new("Results of %s", experiment->study) : g_strdup("Results"),
            "\n", ' ');
        markup(out, "<details%s><summary>%s</summary>\n\n",
               run->experiments->len == 1 ? " open" : "", name);
        write_list(out, experiment->notes);
        for (guint j = 0; j < experiment->trials->len; j++)
            write_trial(out, experiment->trials->pdata[j]);
        markdown(out, "</details>\n\n");
    }
    markdown_fit(out, start);
}

const struct format markdown_format = {
    .name = "markdown",
    .summary = "for pull requests and GITHUB_STEP_SUMMARY",
    .file = "report.md",
    .signature = "(?s)## lab: .*?\nMeasured by lab ",
    .write = write_markdown,
};
