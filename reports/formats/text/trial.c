#include "reports/formats/text/text.h"

#include <math.h>

#include "reports/finding.h"
#include "reports/spread.h"
#include "reports/words.h"

enum { EXTREMES = 2, NAMES_SHOWN = 3 };

static int by_status(const void *a, const void *b)
{
    const struct result *const *left = a, *const *right = b;
    return (int)(*left)->status - (int)(*right)->status;
}

/* Ratios are paired, so they order variants that ran in different rounds better than medians do. */
static int by_time(const void *a, const void *b)
{
    const struct result *left = *(const struct result *const *)a,
                        *right = *(const struct result *const *)b;
    const enum figure figure = result_has(left, FIGURE_RATIO) && result_has(right, FIGURE_RATIO)
                                   ? FIGURE_RATIO
                                   : FIGURE_CPU_MEDIAN;
    return (left->figures[figure] > right->figures[figure]) -
           (left->figures[figure] < right->figures[figure]);
}

/* As they were asked for, or a crowd from the fastest down; either way, the stopped come last. */
static GPtrArray *rows_of(const struct trial *trial)
{
    GPtrArray *rows = g_ptr_array_new(), *stopped = g_ptr_array_new();
    EACH (struct result, result, trial->results)
        g_ptr_array_add(result->status == STATUS_OK ? rows : stopped, result);
    if (trial->results->len > CROWD)
        g_ptr_array_sort(rows, by_time);
    g_ptr_array_sort(stopped, by_status);
    g_ptr_array_extend_and_steal(rows, stopped);
    return rows;
}

/* The largest value of a figure, or NAN. */
static double figure_among(const GPtrArray *rows, enum figure figure)
{
    double value = NAN;
    EACH (const struct result, result, rows)
        value = fmax(value, result->figures[figure]);
    return value;
}

static void write_title(struct terminal terminal, const struct trial *trial)
{
    g_autofree char *title = trial_title_in_words(trial);
    const double population = figure_among(trial->results, FIGURE_POPULATION),
                 expected = figure_among(trial->results, FIGURE_QUALITY_EXPECTED);
    struct words outcome = {""};
    if (!isnan(population))
        outcome = words_printf("; population %s", words_count(population).text);
    else if (!isnan(expected))
        outcome = words_printf("; a random function would occupy %s", words_count(expected).text);
    terminal_paragraph(terminal, INK_BOLD, 0, 2, "%s: %s%s", trial->name, title, outcome.text);
}

/* Takes back the empty line after a table, so that what belongs to it follows at once. */
static void close_up(struct terminal terminal)
{
    if (g_str_has_suffix(terminal.out->str + MAX(terminal.out->len, 2) - 2, "\n\n"))
        g_string_truncate(terminal.out, terminal.out->len - 1);
}

static void end_block(struct terminal terminal)
{
    close_up(terminal);
    g_string_append_c(terminal.out, '\n');
}

static void write_explanations(struct terminal terminal, const GPtrArray *rows, const char *when)
{
    g_autoptr(GPtrArray) explained = g_ptr_array_new();
    for (guint i = 0; i < rows->len; i++)
        if (((const struct result *)rows->pdata[i])->why)
            g_ptr_array_add(explained, rows->pdata[i]);
    const guint hidden = explained->len >= CROWD ? explained->len - 2 * EXTREMES : 0;
    if (hidden > 0)
        g_ptr_array_remove_range(explained, EXTREMES, hidden);
    EACH (const struct result, result, explained)
        terminal_paragraph(terminal, INK_PLAIN, 2, 4, "%s%s: %s", result->variant, when,
                           result->why);
    if (hidden > 0)
        terminal_paragraph(terminal, INK_FAINT, 2, 4,
                           "The other %u are explained in the report that --out writes.", hidden);
}

/* Once for all the variants that share it, when the first of them comes up. */
static void write_note(struct terminal terminal, const GPtrArray *rows, guint row, const char *note)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < rows->len; i++) {
        const struct result *result = rows->pdata[i];
        if (!findings_say(result->notes, note))
            continue;
        if (i < row)
            return;
        if (!g_ptr_array_find_with_equal_func(names, result->variant, g_str_equal, NULL))
            g_ptr_array_add(names, result->variant);
    }
    g_autofree char *list = words_list(names, NAMES_SHOWN);
    terminal_paragraph(terminal, INK_DOUBTFUL, 2, 4, "%s: %s", list, note);
}

static void write_caveats(struct terminal terminal, const GPtrArray *rows)
{
    for (guint i = 0; i < rows->len; i++) {
        const struct result *result = rows->pdata[i];
        EACH (const struct finding, note, result->notes->items)
            write_note(terminal, rows, i, note->sentence);
    }
}

static void write_problems(struct terminal terminal, const GPtrArray *rows, const char *when)
{
    EACH (const struct result, result, rows)
        if (result->texts[TEXT_PROBLEM])
            terminal_paragraph(terminal, INK_BAD, 2, 4, "%s%s: %s", result->variant, when,
                               result->texts[TEXT_PROBLEM]);
}

typedef void columns_adder(struct grid *grid, const GPtrArray *rows);

static void write_table(struct terminal terminal, const GPtrArray *rows, columns_adder *add)
{
    struct grid *grid = columns_begin(rows);
    add(grid, rows);
    grid_finish(grid, terminal);
}

static void write_times(struct terminal terminal, const struct trial *trial, const GPtrArray *rows,
                        enum detail detail)
{
    static const uint32_t times[] = {
        [DETAIL_FULL] = TIMES_VERDICT | TIMES_MEDIAN | TIMES_P95 | TIMES_PER_UNIT | TIMES_ROUNDS,
        [DETAIL_BRIEF] = TIMES_MEDIAN, /* the verdicts stand side by side */
        [DETAIL_STUDY] = TIMES_VERDICT | TIMES_MEDIAN | TIMES_PER_UNIT,
    };
    const bool combined = detail != DETAIL_FULL || rows->len > CROWD;
    struct grid *grid = columns_begin(rows);
    columns_add_times(grid, rows, times[detail] & ~(combined ? TIMES_ROUNDS : 0U), trial->unit);
    if (combined)
        columns_add_telling_evidence(grid, rows);
    grid_finish(grid, terminal);
    close_up(terminal);
    write_explanations(terminal, rows, "");
    write_problems(terminal, rows, "");
    write_caveats(terminal, rows);
    end_block(terminal);
    if (!combined)
        write_table(terminal, rows, columns_add_evidence);
}

void text_write_trial(struct terminal terminal, const struct trial *trial, enum detail detail)
{
    g_autoptr(GPtrArray) rows = rows_of(trial);
    write_title(terminal, trial);
    if (detail == DETAIL_SILENT || spread_was_measured(trial)) {
        if (detail != DETAIL_SILENT)
            write_table(terminal, rows, columns_add_quality);
        close_up(terminal);
        write_problems(terminal, rows, "");
        write_caveats(terminal, rows);
        end_block(terminal);
    } else {
        write_times(terminal, trial, rows, detail);
        if (rows->len <= CROWD && detail != DETAIL_BRIEF)
            write_table(terminal, rows, columns_add_tails);
    }
    write_table(terminal, rows, columns_add_instructions);
}

static struct grid *begin_with_sizes(const GPtrArray *trials, const GPtrArray *rows)
{
    struct grid *grid = grid_new();
    grid_column(grid, "entries", ALIGN_RIGHT);
    EACH (const struct trial, trial, trials)
        for (guint j = 0; j < trial->results->len; j++)
            grid_cell(grid, INK_BOLD, j == 0 ? words_count((double)trial->entries).text : "");
    columns_add_variants(grid, rows);
    return grid;
}

void text_write_sizes(struct terminal terminal, const GPtrArray *trials)
{
    const struct trial *first = trials->pdata[0];
    g_autofree char *title = trial_title_in_words(first);
    terminal_paragraph(terminal, INK_BOLD, 0, 2, "%s: %s, and likewise at each size",
                       first->workload, title);
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (guint i = 0; i < trials->len; i++)
        g_ptr_array_extend_and_steal(rows, rows_of(trials->pdata[i]));
    struct grid *times = begin_with_sizes(trials, rows);
    columns_add_times(times, rows, TIMES_VERDICT | TIMES_PER_UNIT, first->unit);
    columns_add_telling_evidence(times, rows);
    grid_finish(times, terminal);
    close_up(terminal);
    for (guint i = 0; i < trials->len; i++) {
        const struct trial *trial = trials->pdata[i];
        g_autoptr(GPtrArray) of_size = rows_of(trial);
        const struct words when = words_printf(" at %s", words_count((double)trial->entries).text);
        if (i == 0 || i + 1 == trials->len)
            write_explanations(terminal, of_size, when.text);
        write_problems(terminal, of_size, when.text);
    }
    write_caveats(terminal, rows);
    end_block(terminal);
    if (isnan(figure_among(rows, FIGURE_INSTRUCTIONS)) &&
        isnan(figure_among(rows, FIGURE_HARDWARE_CYCLES)))
        return;
    struct grid *counts = begin_with_sizes(trials, rows);
    columns_add_instructions(counts, rows);
    grid_finish(counts, terminal);
}

void text_write_side_by_side(struct terminal terminal, const GPtrArray *trials)
{
    g_autoptr(GPtrArray) rows = rows_of(trials->pdata[trials->len - 1]);
    terminal_paragraph(terminal, INK_BOLD, 0, 0, "side by side");
    struct grid *grid = columns_begin(rows);
    for (guint i = 0; i < trials->len; i++)
        columns_add_summary(grid, rows, trials->pdata[i]);
    grid_finish(grid, terminal);
}
