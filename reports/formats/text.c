/* The report for a terminal. */
#include <inttypes.h>

#include "reports/formats/format.h"
#include "reports/terminal.h"
#include "reports/words.h"

struct figure_column {
    const char *heading;
    enum figure figure;
    struct words (*words)(double);
};

static const struct figure_column EVIDENCE[] = {
    {"hash calls", FIGURE_HASH_CALLS, words_count},
    {"probes/op", FIGURE_PROBES_PER_OPERATION, words_number},
    {"memory", FIGURE_TABLE_BYTES, words_bytes},
    {"bytes/entry", FIGURE_BYTES_PER_ENTRY, words_number},
    {"divs", FIGURE_DIVISIONS, words_count},
    {"calls", FIGURE_DIRECT_CALLS, words_count},
    {"indirect", FIGURE_INDIRECT_CALLS, words_count},
    {"compile", FIGURE_COMPILE_NS, words_time},
};

static enum ink ink_of(const struct result *result)
{
    if (result->status != STATUS_OK || result->verdict == VERDICT_SLOWER)
        return INK_BAD;
    if (result->verdict == VERDICT_FASTER)
        return INK_GOOD;
    return result->verdict == VERDICT_INCONCLUSIVE ? INK_DOUBTFUL : INK_PLAIN;
}

/* The trial's results in the order to show them: as asked for, but those without a time last. */
static GPtrArray *ranked(const struct trial *trial)
{
    GPtrArray *rows = g_ptr_array_new();
    for (enum status status = STATUS_OK; status < STATUS_COUNT; status++)
        for (guint i = 0; i < trial->results->len; i++)
            if (((const struct result *)trial->results->pdata[i])->status == status)
                g_ptr_array_add(rows, trial->results->pdata[i]);
    return rows;
}

static struct grid *grid_of_variants(const GPtrArray *rows)
{
    struct grid *grid = grid_new();
    grid_column(grid, "variant", ALIGN_LEFT);
    for (guint i = 0; i < rows->len; i++)
        grid_cell(grid, INK_PLAIN, ((const struct result *)rows->pdata[i])->variant);
    return grid;
}

/* In these two, a row may be NULL. */
static void add_figures(struct grid *grid, const GPtrArray *rows, struct figure_column column)
{
    grid_column(grid, column.heading, ALIGN_RIGHT);
    for (guint i = 0; i < rows->len; i++) {
        const struct result *result = rows->pdata[i];
        grid_cell(grid, INK_PLAIN, result ? column.words(result->figures[column.figure]).text : "");
    }
}

static void add_judgement(struct grid *grid, const GPtrArray *rows, const char *heading,
                          struct words (*words)(const struct result *))
{
    grid_column(grid, heading, ALIGN_LEFT);
    for (guint i = 0; i < rows->len; i++) {
        const struct result *result = rows->pdata[i];
        grid_cell(grid, result ? ink_of(result) : INK_PLAIN, result ? words(result).text : "");
    }
}

static void write_title(struct terminal terminal, const struct trial *trial)
{
    g_autoptr(GPtrArray) rows = ranked(trial);
    const struct result *first = rows->len ? rows->pdata[0] : NULL;
    if (first && result_has(first, FIGURE_POPULATION))
        terminal_paragraph(terminal, INK_BOLD, 0, 2, "%s: %s; population %s", trial->name,
                           trial->title, words_count(first->figures[FIGURE_POPULATION]).text);
    else
        terminal_paragraph(terminal, INK_BOLD, 0, 2, "%s: %s", trial->name, trial->title);
}

static void write_notes(struct terminal terminal, const struct trial *trial)
{
    const size_t start = terminal.out->len;
    for (guint i = 0; i < trial->results->len; i++) {
        const struct result *result = trial->results->pdata[i];
        if (result->texts[TEXT_PROBLEM])
            terminal_paragraph(terminal, INK_BAD, 2, 4, "%s: %s", result->variant,
                               result->texts[TEXT_PROBLEM]);
        for (guint j = 0; j < result->notes->len; j++)
            terminal_paragraph(terminal, INK_PLAIN, 2, 4, "%s: %s", result->variant,
                               (const char *)result->notes->pdata[j]);
    }
    if (terminal.out->len > start)
        g_string_append_c(terminal.out, '\n');
}

static void write_trial(struct terminal terminal, const struct trial *trial)
{
    write_title(terminal, trial);
    g_autoptr(GPtrArray) rows = ranked(trial);
    struct grid *times = grid_of_variants(rows);
    add_figures(times, rows, (struct figure_column){"median", FIGURE_CPU_MEDIAN, words_time});
    add_figures(times, rows, (struct figure_column){"p95", FIGURE_CPU_P95, words_time});
    const struct words per_unit = words_printf("per %s", trial->unit);
    add_figures(times, rows, (struct figure_column){per_unit.text, FIGURE_NS_PER_UNIT, words_time});
    add_figures(times, rows, (struct figure_column){"rounds", FIGURE_ROUNDS, words_count});
    add_judgement(times, rows, "ratio (interval)", words_ratio);
    add_judgement(times, rows, "verdict", words_verdict);
    grid_finish(times, terminal);

    struct grid *evidence = grid_of_variants(rows);
    for (size_t i = 0; i < G_N_ELEMENTS(EVIDENCE); i++)
        add_figures(evidence, rows, EVIDENCE[i]);
    add_figures(evidence, rows,
                (struct figure_column){"repaid after", FIGURE_PAYBACK, words_about});
    grid_finish(evidence, terminal);
    write_notes(terminal, trial);
}

static void write_side_by_side(struct terminal terminal, const struct experiment *experiment)
{
    const GPtrArray *trials = experiment->trials;
    g_autoptr(GPtrArray) variants = ranked(trials->pdata[trials->len - 1]);
    terminal_paragraph(terminal, INK_BOLD, 0, 0, "side by side, per hash, operation or generation");
    struct grid *grid = grid_of_variants(variants);
    for (guint i = 0; i < trials->len; i++) {
        const struct trial *trial = trials->pdata[i];
        grid_column(grid, trial->name, ALIGN_LEFT);
        for (guint j = 0; j < variants->len; j++) {
            const struct result *result =
                trial_result(trial, ((const struct result *)variants->pdata[j])->variant);
            const struct words cell =
                result
                    ? words_printf("%-8s %s", words_time(result->figures[FIGURE_NS_PER_UNIT]).text,
                                   words_verdict(result).text)
                    : (struct words){""};
            grid_cell(grid, result ? ink_of(result) : INK_PLAIN, cell.text);
        }
    }
    grid_finish(grid, terminal);
}

/* The axes on which all the variants agree, since their names show only the others. */
static void write_common_axes(struct terminal terminal, const struct trial *trial)
{
    if (trial->results->len == 0)
        return;
    const GPtrArray *axes = ((const struct result *)trial->results->pdata[0])->axes;
    g_autoptr(GString) common = g_string_new(NULL);
    for (guint i = 0; i < axes->len; i++) {
        const struct pair *axis = axes->pdata[i];
        bool shared = true;
        for (guint j = 1; j < trial->results->len; j++) {
            const struct result *other = trial->results->pdata[j];
            shared &= g_strcmp0(pairs_value(other->axes, axis->name), axis->value) == 0;
        }
        if (shared)
            g_string_append_printf(common, " %s=%s", axis->name, axis->value);
    }
    if (common->len > 0)
        terminal_paragraph(terminal, INK_FAINT, 0, 2, "in common:%s", common->str);
}

static void write_sentences(struct terminal terminal, enum ink ink, const GPtrArray *sentences)
{
    for (guint i = 0; i < sentences->len; i++)
        terminal_paragraph(terminal, ink, 0, 2, "%s", (const char *)sentences->pdata[i]);
}

static void write_experiment(struct terminal terminal, const struct experiment *experiment)
{
    const GPtrArray *trials = experiment->trials;
    if (experiment->study)
        terminal_paragraph(terminal, INK_BOLD, 0, 3, "\n== %s: %s", experiment->study,
                           experiment->question);
    else if (trials->len > 0)
        write_common_axes(terminal, trials->pdata[trials->len - 1]);
    write_sentences(terminal, INK_FAINT, experiment->notes);
    g_string_append_c(terminal.out, '\n');
    for (guint i = 0; i < trials->len; i++)
        write_trial(terminal, trials->pdata[i]);
    if (trials->len > 1)
        write_side_by_side(terminal, experiment);
    write_sentences(terminal, INK_BOLD, experiment->findings);
}

static void write_text(GString *out, const struct run *run, struct style style)
{
    const struct terminal terminal = {out, style.colour};
    const char *cpu = pairs_value(run->machine, "cpu");
    terminal_paragraph(terminal, INK_FAINT, 0, 2,
                       "lab %s on %s, seed %" PRIu64 "; times are CPU time", run->version,
                       cpu ? cpu : "an unknown processor", run->seed);
    for (guint i = 0; i < run->experiments->len; i++)
        write_experiment(terminal, run->experiments->pdata[i]);
}

const struct format text_format = {
    .name = "text",
    .summary = "aligned tables and plain sentences, 100 columns wide",
    .write = write_text,
};
