/* The report for a terminal. It has no ending, so a run can be shown as it grows. */
#include <inttypes.h>

#include "reports/findings/findings.h"
#include "reports/formats/format.h"
#include "reports/formats/text/text.h"
#include "reports/rows.h"

static void write_common_axes(struct terminal terminal, const struct trial *trial)
{
    if (trial->results->len == 0)
        return;
    /* A preset stands for the axes that follow it. */
    g_autofree char *common = trial_common_axes(trial, "spec");
    if (*common)
        terminal_paragraph(terminal, INK_FAINT, 0, 2, "with%s", common);
}

/* A command stays on one line, so that it can be pasted. */
static void write_findings(struct terminal terminal, const struct experiment *experiment)
{
    g_autoptr(GPtrArray) sentences = findings_in_words(experiment);
    for (guint i = 0; i < sentences->len; i++) {
        g_autofree char *safe = terminal_safe(sentences->pdata[i]);
        if (((const struct finding *)experiment->findings->pdata[i])->kind == FINDING_COMMAND)
            g_string_append_printf(terminal.out, "%s\n", safe);
        else
            terminal_paragraph(terminal, INK_BOLD, 0, 2, "%s", safe);
    }
}

static bool differ_only_in_size(const GPtrArray *trials)
{
    const struct trial *first = trials->pdata[0];
    for (guint i = 1; i < trials->len; i++) {
        const struct trial *trial = trials->pdata[i];
        if (!g_str_equal(trial->workload, first->workload) || trial->entries == first->entries)
            return false;
    }
    return true;
}

/* Of a crowd, only the last trial is shown in detail; the others are in the columns. */
static void write_comparison(struct terminal terminal, const GPtrArray *trials)
{
    for (guint i = 0; i < trials->len; i++) {
        const struct trial *trial = trials->pdata[i];
        const bool silent = trial->results->len > CROWD && i + 1 < trials->len;
        text_write_trial(terminal, trial, silent ? DETAIL_SILENT : DETAIL_BRIEF);
    }
    text_write_side_by_side(terminal, trials);
}

static void write_trials(struct terminal terminal, const struct experiment *experiment)
{
    const GPtrArray *trials = experiment->trials;
    if (experiment->study || trials->len < 2)
        for (guint i = 0; i < trials->len; i++)
            text_write_trial(terminal, trials->pdata[i],
                             experiment->study ? DETAIL_STUDY : DETAIL_FULL);
    else if (differ_only_in_size(trials))
        text_write_sizes(terminal, trials);
    else
        write_comparison(terminal, trials);
}

static void write_experiment(struct terminal terminal, const struct experiment *experiment)
{
    const GPtrArray *trials = experiment->trials;
    if (experiment->study)
        terminal_paragraph(terminal, INK_BOLD, 0, 0, "\n== %s: %s", experiment->study,
                           experiment->question);
    else if (trials->len > 0)
        write_common_axes(terminal, trials->pdata[trials->len - 1]);
    EACH (const char, note, experiment->notes)
        terminal_paragraph(terminal, INK_FAINT, 0, 2, "%s", note);
    g_string_append_c(terminal.out, '\n');
    write_trials(terminal, experiment);
    write_findings(terminal, experiment);
}

static void write_heading(struct terminal terminal, const struct run *run)
{
    const char *cpu = pairs_value(run->machine, "cpu"),
               *hypervisor = pairs_value(run->machine, "virtualisation");
    const bool is_virtual = hypervisor && !g_str_equal(hypervisor, "none");
    const bool is_sanitized = g_strcmp0(pairs_value(run->machine, "build"), "sanitized") == 0;
    terminal_paragraph(terminal, INK_FAINT, 0, 2,
                       "lab %s%s on %s%s%s, seed %" PRIu64 "; times are CPU time", run->version,
                       is_sanitized ? " (sanitized, so slow)" : "",
                       cpu ? cpu : "an unknown processor", is_virtual ? " under " : "",
                       is_virtual ? hypervisor : "", run->seed);
}

static void write_text(GString *out, const struct run *run, struct style style)
{
    const struct terminal terminal = {out, style.colour};
    write_heading(terminal, run);
    for (guint i = 0; i < run->experiments->len; i++)
        write_experiment(terminal, run->experiments->pdata[i]);
}

const struct format text_format = {
    .name = "text",
    .summary = "aligned tables and plain sentences, 100 columns wide",
    .write = write_text,
};
